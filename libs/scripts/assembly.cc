// A .NET assembly: its literals, and of each method the instructions that name something.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/byte_reader.h"
#include "scripts/cli_metadata.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

using Cli = CliMetadata;

constexpr std::uint8_t kSwitch = 0x45;
constexpr std::uint8_t kPrefix = 0xfe;
constexpr std::uint32_t kLiteralToken = 0x70;

// Opcodes from `first` to `last` have `size` bytes of operand. Those after the prefix are 0x100 up.
struct Operands {
  std::uint16_t first;
  std::uint16_t last;
  std::uint8_t size;
};
constexpr auto kOperandSizes = [] {
  std::array<std::uint8_t, 0x200> sizes = {};
  for (const auto [first, last, size] : std::to_array<Operands>(
           {{0x0e, 0x13, 1},   {0x1f, 0x1f, 1},   {0x20, 0x20, 4},   {0x21, 0x21, 8},
            {0x22, 0x22, 4},   {0x23, 0x23, 8},   {0x27, 0x29, 4},   {0x2b, 0x37, 1},
            {0x38, 0x45, 4},   {0x6f, 0x75, 4},   {0x79, 0x79, 4},   {0x7b, 0x81, 4},
            {0x8c, 0x8d, 4},   {0x8f, 0x8f, 4},   {0xa3, 0xa5, 4},   {0xc2, 0xc2, 4},
            {0xc6, 0xc6, 4},   {0xd0, 0xd0, 4},   {0xdd, 0xdd, 4},   {0xde, 0xde, 1},
            {0x106, 0x107, 4}, {0x109, 0x10e, 2}, {0x112, 0x112, 1}, {0x115, 0x116, 4},
            {0x119, 0x119, 1}, {0x11c, 0x11c, 4}})) {
    std::fill(sizes.begin() + first, sizes.begin() + last + 1, size);
  }
  return sizes;
}();

// Empty for an instruction that names no literal, method or field.
std::string_view mnemonic(unsigned opcode) {
  constexpr auto kFields =
      std::to_array<std::string_view>({"ldfld", "ldflda", "stfld", "ldsfld", "ldsflda", "stsfld"});
  switch (opcode) {
    case 0x28:
      return "call";
    case 0x6f:
      return "callvirt";
    case 0x72:
      return "ldstr";
    case 0x73:
      return "newobj";
    case 0x106:
      return "ldftn";
    default:
      return opcode >= 0x7b && opcode <= 0x80 ? kFields[opcode - 0x7b] : "";
  }
}

// Calls visit(offset, mnemonic, token) for as long as it agrees.
void each_reference(Bytes code, const auto& visit) {
  for (ByteReader reader(code); reader.remaining() > 0;) {
    const auto offset = static_cast<std::uint32_t>(reader.offset());
    unsigned opcode = reader.u8();
    if (opcode == kPrefix) opcode = 0x100 + reader.u8();
    const std::uint32_t operand = ByteReader(reader.take(kOperandSizes[opcode])).u32();
    if (opcode == kSwitch) reader.array(operand, 4);
    const std::string_view name = mnemonic(opcode);
    if (!name.empty() && !visit(offset, name, operand)) return;
  }
}

// Its methods' parts list themselves through it, so they share it.
class Assembly : public std::enable_shared_from_this<Assembly> {
 public:
  Assembly(Script& script, Cli metadata) : script_(script), cli_(std::move(metadata)) {}

  void read() {
    const std::string_view module = cli_.name(Cli::kModule, 1, 1);
    const bool is_library = is_runtime_assembly(module);
    if (!is_library) script_.add_package(module.substr(0, module.rfind(".dll")));
    for (std::uint32_t row = 1; row <= cli_.rows(Cli::kMethodDef); ++row) {
      const Bytes code = cli_.code(row);
      if (!script_.spend(code.size() + 1)) return;
      // What the runtime's own assemblies name is the same in every app.
      bool is_wanted = !is_library && !code.empty();
      if (is_library) {
        each_reference(code, [&](auto, auto, std::uint32_t token) {
          return !(is_wanted = token >> 24 == kLiteralToken);
        });
      }
      if (is_wanted) read_method(row, code, is_library);
    }
    for (std::uint64_t offset = 1; !is_library && offset < cli_.literals().size();) {
      const auto start = static_cast<std::uint32_t>(offset);
      if (cli_.literal(offset).empty()) continue;
      script_.add_row("literals", id_of(kLiteralToken << 24 | start), start, Role::kValue);
    }
  }

 private:
  void read_method(std::uint32_t row, Bytes code, bool is_library) {
    const std::uint32_t part =
        script_.add_part({member_name(Cli::kMethodDef << 24 | row), is_library,
                          [self = shared_from_this(), code] { return self->list(code); }});
    each_reference(code, [&](std::uint32_t offset, auto, std::uint32_t token) {
      const bool is_literal = token >> 24 == kLiteralToken;
      if (is_literal || (!is_library && token >> 24 != Cli::kField))
        script_.use(id_of(token), {part, offset}, is_literal ? Role::kValue : Role::kName);
      return part != Script::kNone;
    });
  }

  Bytes units_of(std::uint32_t token) const {
    std::uint64_t offset = token & 0xffffff;
    return cli_.literal(offset);
  }

  Script::Id id_of(std::uint32_t token) {
    const auto [known, is_new] = ids_.try_emplace(token, Script::kNone);
    const bool is_literal = token >> 24 == kLiteralToken;
    if (is_new && script_.spend(is_literal ? units_of(token).size() : 1) &&
        script_.problem().empty()) {
      known->second = script_.intern(
          script_.keep(is_literal ? from_units(units_of(token), 2) : member_name(token)));
    }
    return known->second;
  }

  std::string type_name(Cli::Table table, std::uint32_t row) const {
    const std::string_view space = cli_.name(table, row, 2);
    return fmt::format("{}{}{}", space, space.empty() ? "" : ".", cli_.name(table, row, 1));
  }

  // The last type whose members, as `column` lists them, start at or before `member`.
  std::string owner_name(std::uint32_t member, std::size_t column) const {
    std::uint32_t low = 1;
    for (std::uint32_t high = cli_.rows(Cli::kTypeDef); low < high;) {
      const std::uint32_t middle = low + ((high - low + 1) / 2);
      cli_.cell(Cli::kTypeDef, middle, column) <= member ? low = middle : high = middle - 1;
    }
    return type_name(Cli::kTypeDef, low);
  }

  // Namespace.Type::Member
  std::string member_name(std::uint32_t token) const {
    std::uint32_t table = token >> 24;
    std::uint32_t row = token & 0xffffff;
    if (table == Cli::kMethodSpec) {
      const std::uint32_t generic = cli_.cell(Cli::kMethodSpec, row, 0);
      table = (generic & 1) != 0 ? Cli::kMemberRef : Cli::kMethodDef;
      row = generic >> 1;
    }
    if (table == Cli::kMethodDef)
      return fmt::format("{}::{}", owner_name(row, 5), cli_.name(Cli::kMethodDef, row, 3));
    if (table == Cli::kField)
      return fmt::format("{}::{}", owner_name(row, 4), cli_.name(Cli::kField, row, 1));
    const std::uint32_t parent = cli_.cell(Cli::kMemberRef, row, 0);
    return fmt::format(
        "{}::{}",
        (parent & 7) > 1
            ? "<generic>"
            : type_name((parent & 1) != 0 ? Cli::kTypeRef : Cli::kTypeDef, parent >> 3),
        cli_.name(Cli::kMemberRef, row, 1));
  }

  Lines list(Bytes code) const {
    constexpr std::size_t kShownBytes = 512;
    Lines lines;
    each_reference(code, [&](std::uint32_t offset, std::string_view name, std::uint32_t token) {
      const Bytes units = token >> 24 == kLiteralToken ? units_of(token) : Bytes();
      const std::string operand =
          token >> 24 == kLiteralToken
              ? from_units(units.first(std::min(units.size(), kShownBytes)), 2)
              : member_name(token);
      lines.push_back({offset, fmt::format("{} {}", name, quote(operand))});
      return lines.size() < kMaxLines;
    });
    return lines;
  }

  Script& script_;
  Cli cli_;
  std::map<std::uint32_t, Script::Id> ids_;  // By token.
};

}  // namespace

bool is_runtime_assembly(std::string_view name) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"mscorlib.", "netstandard.", "System.", "Microsoft.", "Mono.", "Java.Interop.", "Xamarin.",
       "UnityEngine.", "Unity.", "__Generated"});
  return std::ranges::any_of(kStarts, [&](auto start) { return name.starts_with(start); });
}

Result<bool> add_assembly(Script& script, Bytes image) {
  std::optional<Cli> metadata = TRIPOD_TRY(Cli::parse(image));
  if (!metadata) return false;
  std::make_shared<Assembly>(script, *std::move(metadata))->read();
  return true;
}

}  // namespace tripod::scripts
