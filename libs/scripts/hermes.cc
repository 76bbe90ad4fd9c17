// Hermes bytecode: its strings, which function uses each, and a listing of each function.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <memory>

#include "base/byte_reader.h"
#include "base/split.h"
#include "base/text.h"
#include "scripts/hermes_file.h"
#include "scripts/readers.h"

namespace tripod::embedded {
std::string_view hermes_opcodes();
}

namespace tripod::scripts {
namespace {

constexpr std::uint32_t kUnreleasedVersion = 97;  // Its instructions changed from day to day.
constexpr std::size_t kMaxOperands = 6;
constexpr std::uint32_t kConstantsOnLine = 6;
constexpr std::size_t kMaxNameBytes = 80;

// As configs/frameworks/hermes.tsv has it.
struct Opcode {
  std::string_view name;
  std::string_view operands;
  bool has_constants = false;
  Role role = Role::kName;  // Of its strings.
};

// Empty for an unknown version.
std::vector<Opcode> opcodes_of(std::uint32_t version) {
  const auto number = [](std::string_view digits) {
    std::uint32_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
  };
  std::vector<Opcode> opcodes;
  if (version == kUnreleasedVersion) return opcodes;
  for (const std::string_view row : split(embedded::hermes_opcodes(), '\n')) {
    const std::vector<std::string_view> cells = split(row, '\t');
    if (row.starts_with('#') || version < number(cells[2]) || version > number(cells[3])) continue;
    opcodes.push_back({cells[0], cells[1], cells[0].find("WithBuffer") != std::string_view::npos,
                       cells[0].starts_with("LoadConstString") ? Role::kValue : Role::kName});
  }
  return opcodes;
}

bool is_string(char operand) { return operand == 'b' || operand == 's' || operand == 'S'; }

std::uint64_t read_operand(char operand, ByteReader& code) {
  switch (operand) {
    case 'r':
    case '1':
    case 'j':
    case 'b':
      return code.u8();
    case '2':
    case 's':
    case 'f':
      return code.u16();
    case 'd':
      return code.u64();
    default:
      return code.u32();
  }
}

struct Instruction {
  const Opcode* opcode = nullptr;
  std::uint32_t offset = 0;
  std::array<std::uint64_t, kMaxOperands> operands = {};
};

// A run of the constants that a literal array or object is made of.
class Constants {
 public:
  enum class Tag : std::uint8_t { kNull, kTrue, kFalse, kDouble, kLong, kShort, kByte, kInteger };
  struct Constant {
    Tag tag;
    std::uint64_t bits = 0;
    bool is_string = false;
  };

  Constants() = default;
  Constants(const HermesFile& file, Bytes buffer, std::uint64_t offset)
      : reader_(buffer, offset), has_byte_strings_(!file.has_shapes()) {}

  std::optional<Constant> next() {
    if (left_ == 0) {
      const std::uint8_t head = reader_.u8();
      tag_ = static_cast<Tag>(head >> 4 & 7);
      left_ = (head & 0x80) != 0 ? (head & 0xf) << 8 | reader_.u8() : head & 0xf;
    }
    if (left_-- == 0) reader_.skip(UINT64_MAX);
    Constant constant{
        tag_, 0,
        tag_ == Tag::kLong || tag_ == Tag::kShort || (tag_ == Tag::kByte && has_byte_strings_)};
    if (tag_ == Tag::kDouble) constant.bits = reader_.u64();
    if (tag_ == Tag::kLong || tag_ == Tag::kInteger) constant.bits = reader_.u32();
    if (tag_ == Tag::kShort) constant.bits = reader_.u16();
    if (tag_ == Tag::kByte && has_byte_strings_) constant.bits = reader_.u8();
    return reader_.ok() ? std::optional(constant) : std::nullopt;
  }

 private:
  ByteReader reader_{{}};
  bool has_byte_strings_ = false;
  Tag tag_ = Tag::kNull;
  std::uint32_t left_ = 0;
};

// Its functions' parts list themselves through it, so they share it.
class Hermes : public std::enable_shared_from_this<Hermes> {
 public:
  Hermes(Script& script, const HermesFile& file)
      : script_(script), file_(file), opcodes_(opcodes_of(file.version)) {}

  Result<> read() {
    read_strings();
    if (!opcodes_.empty()) read_functions();
    for (std::uint32_t id = 0; id < ids_.size(); ++id) {
      const auto text = file_.text(id);
      if (!text) continue;
      // Whatever no code was seen to use may be used by code that was not understood.
      const bool is_doubtful = opcodes_.empty() || !script_.problem().empty();
      script_.add_row("strings", ids_[id], text->units.data() - file_.file.data(),
                      is_doubtful ? Role::kValue : Role::kName);
    }
    if (opcodes_.empty()) return fail("its version is not known, so its functions were not listed");
    return {};
  }

 private:
  void read_strings() {
    for (std::uint32_t id = 0; id < file_.string_count; ++id) {
      const auto text = file_.text(id);
      if (!text) script_.set_problem("a string lies outside the file");
      if (!text || (text->is_utf16 && !script_.spend(text->units.size()))) {
        ids_.push_back(Script::kNone);
      } else {
        ids_.push_back(script_.intern(text->is_utf16 ? script_.keep(from_units(text->units, 2))
                                                     : as_text(text->units)));
      }
    }
  }

  void read_functions() {
    for (std::uint32_t id = 0; id < file_.function_count; ++id) {
      const std::uint32_t part =
          script_.add_part({.label = name_of(id),
                            .list = [self = shared_from_this(), id] { return self->list(id); }});
      if (part == Script::kNone) return;
      const auto function = file_.function(id);
      if (function && !script_.spend(function->code.size())) continue;
      const auto note = [&](const Instruction& instruction) {
        note_strings(instruction, {part, instruction.offset});
        return true;
      };
      if (!function || !decode(function->code, note))
        script_.set_problem(fmt::format("function {} is damaged", id));
    }
  }

  Script::Id id_of(std::uint64_t string) const {
    return string < ids_.size() ? ids_[string] : Script::kNone;
  }

  std::string_view text_of(std::uint64_t string) const {
    const Script::Id id = id_of(string);
    return id == Script::kNone ? "" : script_.literals()[id].text;
  }

  std::string name_of(std::uint32_t id) const {
    const auto function = file_.function(id);
    const std::string_view name = function ? text_of(function->name) : "";
    return name.empty() ? "anonymous" : printable(name.substr(0, kMaxNameBytes));
  }

  // Goes on for as long as `visit` agrees. False if the code is damaged.
  bool decode(Bytes code, const auto& visit) const {
    for (ByteReader reader(code); reader.remaining() > 0;) {
      Instruction instruction{.offset = static_cast<std::uint32_t>(reader.offset())};
      const std::uint8_t opcode = reader.u8();
      if (opcode >= opcodes_.size()) return false;
      instruction.opcode = &opcodes_[opcode];
      for (std::size_t i = 0; const char operand : instruction.opcode->operands)
        instruction.operands.at(i++) = read_operand(operand, reader);
      if (!reader.ok()) return false;
      if (!visit(instruction)) break;
    }
    return true;
  }

  // Calls visit(key, value) for as long as it agrees. An array's elements have no keys.
  void each_constant(const Instruction& instruction, const auto& visit) const {
    const Opcode& opcode = *instruction.opcode;
    const auto operands =
        std::span(instruction.operands).subspan(opcode.operands[1] == 'r' ? 2 : 1);
    std::uint64_t count = operands[1];
    Constants keys;
    Constants values(file_, file_.elements, operands[2]);
    if (!opcode.name.starts_with("NewArray") && file_.has_shapes()) {
      ByteReader shape(file_.shapes, operands[0] * 8);
      keys = {file_, file_.keys, shape.u32()};
      count = shape.u32();
      values = {file_, file_.values, operands[1]};
    } else if (!opcode.name.starts_with("NewArray")) {
      keys = {file_, file_.keys, operands[2]};
      values = {file_, file_.values, operands[3]};
    }
    for (; count > 0; --count) {
      const auto value = values.next();
      if (!value || !visit(keys.next(), *value)) return;
    }
  }

  void note_strings(const Instruction& instruction, Place place) {
    const Opcode& opcode = *instruction.opcode;
    for (std::size_t i = 0; i < opcode.operands.size(); ++i) {
      if (is_string(opcode.operands[i]))
        script_.use(id_of(instruction.operands[i]), place, opcode.role);
    }
    if (!opcode.has_constants) return;
    each_constant(instruction, [&](const auto& key, const Constants::Constant& value) {
      if (key && key->is_string) script_.use(id_of(key->bits), place, Role::kName);
      if (value.is_string) script_.use(id_of(value.bits), place, Role::kValue);
      return script_.spend(1);
    });
  }

  std::string show(const Constants::Constant& constant) const {
    using Tag = Constants::Tag;
    if (constant.is_string) return quote(text_of(constant.bits));
    if (constant.tag == Tag::kDouble) return fmt::to_string(std::bit_cast<double>(constant.bits));
    if (constant.tag == Tag::kInteger)
      return fmt::to_string(static_cast<std::int32_t>(constant.bits));
    if (constant.tag == Tag::kByte) return "undefined";
    return constant.tag == Tag::kNull ? "null" : fmt::to_string(constant.tag == Tag::kTrue);
  }

  std::string show(char operand, std::uint64_t bits, std::int64_t offset) const {
    if (is_string(operand)) return quote(text_of(bits));
    switch (operand) {
      case 'r':
      case 'R':
        return fmt::format("r{}", bits);
      case 'j':
        return fmt::format("@{}", offset + static_cast<std::int8_t>(bits));
      case 'J':
        return fmt::format("@{}", offset + static_cast<std::int32_t>(bits));
      case 'f':
      case 'F':
        return fmt::format("{}#{}", name_of(bits), bits);
      case 'i':
        return fmt::to_string(static_cast<std::int32_t>(bits));
      case 'd':
        return fmt::to_string(std::bit_cast<double>(bits));
      default:
        return fmt::to_string(bits);
    }
  }

  void list(const Instruction& instruction, Lines& lines) const {
    const Opcode& opcode = *instruction.opcode;
    lines.push_back({instruction.offset, std::string(opcode.name)});
    for (std::size_t i = 0; i < opcode.operands.size(); ++i) {
      if (opcode.has_constants && opcode.operands[i] != 'r') break;
      lines.back().text += (i == 0 ? " " : ", ") +
                           show(opcode.operands[i], instruction.operands[i], instruction.offset);
    }
    if (!opcode.has_constants) return;
    const bool is_array = opcode.name.starts_with("NewArray");
    lines.back().text += is_array ? ", [" : ", {";
    std::uint32_t shown = 0;
    each_constant(instruction, [&](const auto& key, const Constants::Constant& value) {
      if (shown > 0) lines.back().text += ',';
      if (shown > 0 && shown % kConstantsOnLine == 0) lines.push_back({instruction.offset, " "});
      lines.back().text += (shown++ > 0 ? " " : "") + (key ? show(*key) + ": " : "") + show(value);
      return lines.size() < kMaxLines;
    });
    lines.back().text += is_array ? ']' : '}';
  }

  Lines list(std::uint32_t id) const {
    Lines lines;
    if (const auto function = file_.function(id)) {
      decode(function->code, [&](const Instruction& instruction) {
        list(instruction, lines);
        return lines.size() < kMaxLines;
      });
    }
    return lines;
  }

  Script& script_;
  HermesFile file_;
  std::vector<Opcode> opcodes_;
  std::vector<Script::Id> ids_;  // By the file's own.
};

}  // namespace

Result<> read_hermes(Script& script) {
  script.set_format(fmt::format("Hermes bytecode {}", ByteReader(script.bytes(), 8).u32()));
  return std::make_shared<Hermes>(script, TRIPOD_TRY(HermesFile::parse(script.bytes())))->read();
}

}  // namespace tripod::scripts
