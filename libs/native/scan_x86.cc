#include <array>
#include <bit>
#include <cstring>

#include "base/byte_reader.h"
#include "native/references.h"

namespace tripod::native {
namespace {

using Kind = Reference::Kind;
using Lanes = std::uint8_t __attribute__((vector_size(16)));

constexpr std::uint8_t kCall = 0xe8;
constexpr std::uint8_t kJump = 0xe9;
constexpr std::uint8_t kLea = 0x8d;

// The masks and values of a ModRM byte for a 32-bit displacement, alone or from a register.
constexpr std::uint8_t kAloneMask = 0xc7;
constexpr std::uint8_t kAlone = 0x05;
constexpr std::uint8_t kBasedMask = 0xc0;
constexpr std::uint8_t kBased = 0x80;

std::int32_t operand_at(const std::uint8_t* place) {
  std::int32_t operand = 0;
  std::memcpy(&operand, place, sizeof operand);
  return operand;
}

// A bit for each lane that is all ones.
std::uint32_t bits_of(const auto& lanes) {
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), &lanes, sizeof halves);
  const auto gather = [](std::uint64_t half) {
    return (half & 0x8040201008040201) * 0x0101010101010101 >> 56;
  };
  return gather(halves[0]) | gather(halves[1]) << 8;
}

class Scanner {
 public:
  Scanner(const Image& image, const Region& code, References& found)
      : image_(image),
        code_(code),
        bytes_(code.content.data()),
        is_wide_(image.arch == Arch::kX64),
        found_(found) {}

  // Each candidate is the byte before a 32-bit operand.
  void scan() {
    const std::size_t size = code_.content.size();
    const bool is_plain = is_wide_ && image_.is_relocatable;
    std::size_t at = 0;
    for (; at + sizeof(Lanes) + 4 <= size && is_plain; at += sizeof(Lanes)) {
      Lanes lanes;
      std::memcpy(&lanes, bytes_ + at, sizeof lanes);
      const auto hits = ((lanes & 0xfe) == kCall) | ((lanes & kAloneMask) == kAlone);
      for (std::uint32_t bits = bits_of(hits); bits != 0; bits &= bits - 1)
        consider(at + std::countr_zero(bits));
    }
    for (; at + 5 <= size; ++at) {
      const std::uint8_t byte = bytes_[at];
      if ((byte & 0xfe) == kCall || (byte & kAloneMask) == kAlone) consider(at);
      if (!image_.is_relocatable) {
        consider_absolute(at);
      } else if (!is_wide_ && (byte & kBasedMask) == kBased) {
        consider_based(at);
      }
    }
  }

 private:
  std::uint8_t before(std::size_t at, std::size_t distance) const {
    return at < distance ? 0 : bytes_[at - distance];
  }

  void add(std::size_t start, Address target, Kind kind) {
    if (!is_wide_) target &= UINT32_MAX;
    if (!is_within(image_, target)) return;
    if (is_wide_ && kind == Kind::kData && (before(start, 1) & 0xf0) == 0x40) --start;
    const Address from = code_.address + start;
    if (found_.empty() || found_.back().from <= from) found_.push_back({from, target, kind});
  }

  void consider(std::size_t at) {
    const std::int32_t operand = operand_at(bytes_ + at + 1);
    const Address next = code_.address + at + 5;
    if ((bytes_[at] & 0xfe) == kCall) {
      if (operand != 0) add(at, next + operand, bytes_[at] == kJump ? Kind::kJump : Kind::kCall);
      return;
    }
    const Address target = is_wide_ ? next + operand : operand;
    const std::uint8_t opcode = before(at, 1);
    if (opcode == kLea || opcode == 0x8b || opcode == 0xff) return add(at - 1, target, Kind::kData);
    // The vector moves with which a compiler copies a string.
    if (before(at, 2) == 0x0f && (opcode == 0x10 || opcode == 0x28 || opcode == 0x6f))
      add(at - ((before(at, 3) | 0x95) == 0xf7 ? 3 : 2), target, Kind::kData);
  }

  // push, mov to a register, and mov to the stack or the frame.
  void consider_absolute(std::size_t at) {
    const Address target = static_cast<std::uint32_t>(operand_at(bytes_ + at + 1));
    if (!is_within(image_, target)) return;
    const std::uint8_t byte = bytes_[at];
    if (byte == 0x68 || byte == 0xa1 || (byte & 0xf8) == 0xb8) return add(at, target, Kind::kData);
    for (std::size_t distance = 1; distance <= 3; ++distance) {
      if (before(at, distance) == 0xc7) return add(at - distance, target, Kind::kData);
    }
  }

  void consider_based(std::size_t at) {
    const std::uint8_t opcode = before(at, 1);
    const std::int32_t operand = operand_at(bytes_ + at + 1);
    // From esp or ebp it is nearly always a local variable.
    const std::uint8_t base = bytes_[at] & 7;
    if (base != 4 && (opcode == kLea || opcode == 0x8b || opcode == 0xff))
      add(at - 1, image_.offset_table + operand, Kind::kData);
  }

  const Image& image_;
  const Region& code_;
  const std::uint8_t* bytes_;
  bool is_wide_;
  References& found_;
};

}  // namespace

void scan_x86(const Image& image, const Region& code, References& found) {
  Scanner(image, code, found).scan();
}

std::optional<Address> x86_stub_slot(const Image& image, Address address) {
  const Bytes bytes = image.bytes_at(address);
  std::size_t at = as_text(bytes).starts_with("\xf3\x0f\x1e") ? 4 : 0;  // endbr
  if (ByteReader(bytes, at).u8() == 0xf2) ++at;                         // bnd
  ByteReader reader(bytes, at);
  const std::uint16_t opcode = reader.u16();
  const auto operand = static_cast<std::int32_t>(reader.u32());
  if (!reader.ok()) return std::nullopt;
  const bool is_wide = image.arch == Arch::kX64;
  if (opcode == 0x25ff)
    return is_wide ? address + reader.offset() + operand : static_cast<std::uint32_t>(operand);
  if (opcode == 0xa3ff && !is_wide) return image.offset_table + operand;
  return std::nullopt;
}

}  // namespace tripod::native
