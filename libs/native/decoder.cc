#include "native/decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <set>

#include "native/lift.h"

namespace tripod::native {
namespace {

Instruction data_at(Address address, Bytes bytes) {
  std::uint32_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  const char* name = bytes.size() == 4 ? "word" : bytes.size() == 2 ? "short" : "byte";
  return {.address = address,
          .size = static_cast<std::uint8_t>(bytes.size()),
          .control = Instruction::Control::kStop,
          .text = fmt::format(".{} {:#x}", name, value)};
}

// The size of the table after Thumb's tbb or tbh, which ends where its nearest target begins.
std::size_t branch_table_size(Bytes rest, std::size_t width) {
  std::size_t size = rest.size();
  for (std::size_t at = 0; at + width <= size; at += width) {
    const std::size_t distance = 2 * (rest[at] | (width == 2 ? rest[at + 1] << 8 : 0));
    if (distance > at) size = std::min(size, distance);
  }
  return size;
}

}  // namespace

Decoder::~Decoder() {
  if (handle_ != 0) cs_close(&handle_);
}

std::vector<Instruction> Decoder::decode(const Region& code, bool thumb) {
  const Arch arch = image_.arch;
  const bool is_x86 = arch == Arch::kX86 || arch == Arch::kX64;
  // Thumb's state, such as an unfinished IT block, must not pass from one function to the next.
  if (arch == Arch::kArm && handle_ != 0) cs_close(&handle_);
  if (handle_ == 0) {
    const cs_mode mode = is_x86 ? (arch == Arch::kX64 ? CS_MODE_64 : CS_MODE_32)
                         : arch == Arch::kArm && thumb ? CS_MODE_THUMB
                                                       : CS_MODE_ARM;
    if (cs_open(is_x86               ? CS_ARCH_X86
                : arch == Arch::kArm ? CS_ARCH_ARM
                                     : CS_ARCH_ARM64,
                mode, &handle_) != CS_ERR_OK)
      return {};
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
  }
  const auto release = [](cs_insn* held) { cs_free(held, 1); };
  const std::unique_ptr<cs_insn, decltype(release)> decoded(cs_malloc(handle_));
  const std::size_t unit = is_x86 ? 1 : arch == Arch::kArm && thumb ? 2 : 4;
  std::vector<Instruction> instructions;
  instructions.reserve(code.content.size() / 4);
  std::set<Address> literals;
  Address table_end = 0;
  for (std::size_t at = 0; at < code.content.size(); at += instructions.back().size) {
    const Bytes rest = code.content.subspan(at);
    const Address address = code.address + at;
    const std::uint8_t* next = rest.data();
    std::size_t left = rest.size();
    std::uint64_t counter = address;
    const bool is_literal = literals.contains(address);
    if (is_literal || address < table_end ||
        !cs_disasm_iter(handle_, &next, &left, &counter, decoded.get())) {
      instructions.push_back(
          data_at(address, rest.first(std::min(is_literal ? 4 : unit, rest.size()))));
      continue;
    }
    Instruction& out = instructions.emplace_back();
    out.address = address;
    out.size = decoded->size;
    out.text = decoded->mnemonic;
    if (decoded->op_str[0] != '\0') out.text.append(" ").append(decoded->op_str);
    if (is_x86) {
      lift_x86(*decoded, image_.word, out);
      continue;
    }
    arch == Arch::kArm ? lift_arm(*decoded, thumb, out) : lift_arm64(*decoded, out);
    if (arch == Arch::kArm && (decoded->id == ARM_INS_TBB || decoded->id == ARM_INS_TBH))
      table_end =
          counter + branch_table_size(rest.subspan(out.size), decoded->id == ARM_INS_TBB ? 1 : 2);
    for (const Step& step : out.steps) {
      if (!step.a.is_memory || step.a.base != kNoRegister || !step.a.is_known) continue;
      for (unsigned word = 0; word < step.a.size; word += 4) literals.insert(step.a.number + word);
    }
  }
  return instructions;
}

}  // namespace tripod::native
