#include "dex/code.h"

#include <cstdlib>

namespace tripod::dex {
namespace {

// Try blocks can share one long list, so the total is not bounded by the file's size.
constexpr std::size_t kMaxHandlers = 1 << 18;

}  // namespace

Result<Code> read_code(const DexFile& file, std::uint32_t offset) {
  ByteReader reader(file.data(), offset);
  Code code{.registers = reader.u16(), .parameter_registers = reader.u16()};
  reader.skip(2);  // Registers for outgoing calls.
  code.try_count = reader.u16();
  reader.skip(4);  // Debug information.
  code.instructions = reader.array(reader.u32(), 2);
  code.after = reader.take(reader.remaining());
  if (!reader.ok()) return fail("the code at offset {:#x} is cut short", offset);
  return code;
}

Result<std::vector<Try>> read_tries(const Code& code) {
  std::vector<Try> tries;
  if (code.try_count == 0) return tries;
  ByteReader reader(code.after, code.units() % 2 * 2);
  ByteReader items(reader.array(code.try_count, 8));
  const Bytes lists = reader.take(reader.remaining());
  TRIPOD_TRY(reader.check("the try table"));
  std::size_t total = 0;
  while (items.remaining() > 0) {
    Try block{.start = items.u32()};
    block.end = block.start + items.u16();
    if (block.end < block.start || (!tries.empty() && block.start < tries.back().end)) {
      return fail("try blocks overlap at {:04x}", block.start);
    }
    ByteReader list(lists, items.u16());
    const std::int64_t typed = list.sleb128();
    total += std::abs(typed) + 1;
    if (total > kMaxHandlers) return fail("too many exception handlers");
    for (std::int64_t i = 0; i < std::abs(typed); ++i) {
      block.handlers.push_back({list.uleb128(), list.uleb128()});
    }
    if (typed <= 0) block.handlers.push_back({kNoIndex, list.uleb128()});
    TRIPOD_TRY(list.check("an exception handler"));
    tries.push_back(std::move(block));
  }
  return tries;
}

}  // namespace tripod::dex
