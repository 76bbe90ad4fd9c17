#include "dex/contents.h"

#include "dex/code.h"
#include "dex/instruction.h"

namespace tripod::dex {
namespace {

constexpr std::uint32_t kMaxCodeUnits = (1 << 24) - 1;  // What Use::offset holds.
// Compilers share identical code items between methods, so a file may be read more than once over.
constexpr std::int64_t kTimesOver = 4;
// Ordinary files hold one Use for every 25 to 40 bytes.
constexpr std::size_t kBytesPerUse = 16;

class ContentsReader {
 public:
  ContentsReader(const DexFile& file, Notes& notes)
      : file_(file), notes_(notes), allowance_(kTimesOver * std::ssize(file.own_bytes())) {
    for (std::size_t opcode = 0; opcode < kOpcodes.size(); ++opcode) {
      const OpcodeInfo& info = kOpcodes[opcode];
      const bool usual = info.op > Op::kNop && info.since == 35 && info.format != Format::k31c;
      steps_[opcode] = {usual ? info.width : std::uint8_t{0}, info.table != Table::kNone,
                        file.count(info.table)};
    }
    out_.classes.reserve(file.class_count());
    out_.fields.reserve(file.count(Table::kField));
    out_.methods.reserve(file.count(Table::kMethod));
    out_.uses.reserve(file.own_bytes().size() / kBytesPerUse);
  }

  Contents read() && {
    for (std::uint32_t index = 0; index < file_.class_count(); ++index) {
      if (allowance_ < 0) {
        notes_.major_gap("limit", file_.name(), "its classes share far more data than it holds");
        break;
      }
      const Result<> read = read_class(index);
      if (read) continue;
      notes_.gap("broken-class", fmt::format("{}, class {}", file_.name(), index),
                 read.error().message);
    }
    return std::move(out_);
  }

 private:
  // How the sweep passes one opcode.
  struct Step {
    std::uint8_t width;  // 0 for the rare opcodes that need decode().
    bool indexed;
    std::uint32_t table_size;
  };

  Result<> read_class(std::uint32_t index) {
    const ClassDef def = file_.class_def(index);
    if (def.type >= file_.count(Table::kType)) return fail("its type is not in the table");
    DefinedClass& defined =
        out_.classes.emplace_back(DefinedClass{index,
                                               {static_cast<std::uint32_t>(out_.fields.size())},
                                               {static_cast<std::uint32_t>(out_.methods.size())}});
    if (def.data_offset == 0) return {};
    ByteReader reader(file_.data(), def.data_offset);
    const std::array counts = {reader.uleb128(), reader.uleb128(), reader.uleb128(),
                               reader.uleb128()};
    for (std::size_t list = 0; list < counts.size(); ++list) {
      const bool is_method = list >= 2;
      std::uint32_t member = 0;
      for (std::uint32_t i = 0; i < counts[list] && allowance_ >= 0; ++i) {
        member += reader.uleb128();
        const std::uint32_t access = reader.uleb128();
        const std::uint32_t code_offset = is_method ? reader.uleb128() : 0;
        if (!reader.ok()) break;
        if (member >= file_.count(is_method ? Table::kMethod : Table::kField)) {
          return fail("member {} is not in its table", member);
        }
        allowance_ -= sizeof(DefinedMethod);
        if (is_method) {
          defined.unverifiable |= !add_method({member, access, code_offset});
          ++defined.methods.count;
        } else {
          out_.fields.push_back({member, access});
          ++defined.fields.count;
        }
      }
    }
    return reader.check("its member list");
  }

  bool add_method(DefinedMethod method) {
    const std::size_t first = out_.uses.size();
    const Result<> swept = method.code_offset == 0 ? Result<>() : sweep(method.code_offset);
    if (!swept) {
      out_.uses.resize(first);
      out_.broken.push_back({method.index, swept.error().message});
      method.code_offset = 0;
    }
    method.uses = {static_cast<std::uint32_t>(first),
                   static_cast<std::uint32_t>(out_.uses.size() - first)};
    out_.methods.push_back(method);
    return swept.has_value();
  }

  // The hottest loop in Tripod. Like ART's verifier it passes over dead code too.
  Result<> sweep(std::uint32_t code_offset) {
    const Code code = TRIPOD_TRY(read_code(file_, code_offset));
    const std::uint32_t end = code.units();
    if (end > kMaxCodeUnits) return fail("longer than {} code units", kMaxCodeUnits);
    allowance_ -= std::ssize(code.instructions);
    const Bytes bytes = code.instructions;
    std::uint32_t count = 0;
    for (std::uint32_t at = 0; at < end; ++count) {
      const std::uint8_t opcode = bytes[2 * at];
      const Step step = steps_[opcode];
      std::uint32_t width = step.width;
      std::uint32_t index = 0;
      if (width == 0 || width > end - at) [[unlikely]] {
        const Instruction instruction = TRIPOD_TRY(decode_rare(bytes, at));
        width = instruction.width;
        index = instruction.index;
      } else if (step.indexed) {
        index = bytes[2 * at + 2] | bytes[2 * at + 3] << 8;
      }
      if (step.indexed) {
        if (index >= step.table_size) [[unlikely]] {
          return fail("the instruction at {:04x} names something that is not in its table", at);
        }
        out_.uses.push_back({at & kMaxCodeUnits, opcode, index});
      }
      at += width;
    }
    out_.instructions += count;
    return {};
  }

  Result<Instruction> decode_rare(Bytes code, std::uint32_t offset) {
    Result<Instruction> instruction = decode(code, offset);
    if (instruction && instruction->info().since > std::max(file_.version(), 35U)) {
      notes_.quirk("dex/newer-opcode", file_.name(),
                   fmt::format("opcode {:#04x} in a version {:03} file", instruction->opcode,
                               file_.version()));
    }
    return instruction;
  }

  const DexFile& file_;
  Notes& notes_;
  std::int64_t allowance_;
  std::array<Step, 256> steps_;
  Contents out_;
};

}  // namespace

Contents read_contents(const DexFile& file, Notes& notes) {
  return ContentsReader(file, notes).read();
}

}  // namespace tripod::dex
