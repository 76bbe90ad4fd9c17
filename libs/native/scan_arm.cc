// ARM makes an address in two instructions, so each scan remembers the first half by its register.
#include <array>
#include <bit>

#include "base/byte_reader.h"
#include "native/references.h"

namespace tripod::native {
namespace {

using Kind = Reference::Kind;

// How far the halves may lie apart, in bytes.
constexpr Address kReach = 2048;
constexpr std::uint32_t kPc = 15;

std::uint32_t field(std::uint32_t word, unsigned low, unsigned width) {
  return word >> low & ((1U << width) - 1);
}

std::int64_t with_sign(std::uint64_t value, unsigned width) {
  return static_cast<std::int64_t>(value << (64 - width)) >> (64 - width);
}

bool is_adrp(std::uint32_t word) { return (word & 0x9f000000) == 0x90000000; }
std::int64_t adr_distance(std::uint32_t word) {
  return with_sign(field(word, 5, 19) << 2 | field(word, 29, 2), 21);
}
Address adrp_page(Address at, std::uint32_t word) {
  return (at & ~Address{0xfff}) + adr_distance(word) * 0x1000;
}
bool is_ldr64(std::uint32_t word) { return (word & 0xffc00000) == 0xf9400000; }
bool is_add64(std::uint32_t word) { return (word & 0xffc00000) == 0x91000000; }

std::uint32_t arm_immediate(std::uint32_t word) {
  return std::rotr(field(word, 0, 8), static_cast<int>(2 * field(word, 8, 4)));
}

// Of Thumb's movw and movt.
std::uint32_t thumb_immediate(std::uint32_t first, std::uint32_t second) {
  return field(first, 0, 4) << 12 | field(first, 10, 1) << 11 | field(second, 12, 3) << 8 |
         field(second, 0, 8);
}

// A linker leaves Thumb by a veneer when a jump, unlike a call, leads to an ARM stub.
Address past_veneer(const Image& image, Address address) {
  constexpr std::uint16_t kBxPc = 0x4778;
  constexpr std::uint32_t kAddAndBxIp = 0x476044fc;
  if (image.number_at(address, 2) == kBxPc) return address + 4;
  if (image.number_at(address + 8, 4) != kAddAndBxIp) return address;
  ByteReader reader(image.bytes_at(address));
  const std::uint32_t low = reader.u32();
  const std::uint32_t high = reader.u32();
  const std::uint32_t distance =
      thumb_immediate(high, high >> 16) << 16 | thumb_immediate(low, low >> 16);
  return (address + 12 + distance) & UINT32_MAX;
}

class Scanner {
 public:
  Scanner(const Image& image, const Region& code, References& found)
      : image_(image), code_(code), found_(found) {}

  void scan_arm64() {
    for (ByteReader reader(code_.content); reader.remaining() >= 4;) {
      at_ = code_.address + reader.offset();
      const std::uint32_t word = reader.u32();
      if ((word & 0x7c000000) == 0x14000000) {
        add(at_ + with_sign(word, 26) * 4, word >> 31 != 0 ? Kind::kCall : Kind::kJump);
      } else if (is_adrp(word)) {
        halves_[word & 31] = {at_, adrp_page(at_, word)};
      } else if ((word & 0x9f000000) == 0x10000000) {
        add(at_ + adr_distance(word));
      } else if ((word & 0xff000000) == 0x58000000) {
        add(at_ + with_sign(field(word, 5, 19), 19) * 4);
      } else if (is_add64(word) || is_ldr64(word)) {
        const std::uint32_t source = field(word, 5, 5);
        if (const auto page = half(source))
          add(*page + field(word, 10, 12) * (is_add64(word) ? 1 : 8));
        halves_[word & 31] = {};
      }
    }
  }

  void scan_arm() {
    for (ByteReader reader(code_.content); reader.remaining() >= 4;) {
      at_ = code_.address + reader.offset();
      const std::uint32_t word = reader.u32();
      const std::uint32_t target = field(word, 12, 4);
      const std::uint32_t wide = field(word, 16, 4) << 12 | field(word, 0, 12);
      const std::uint32_t form = word & 0x0fff0ff0;
      if ((word & 0x0e000000) == 0x0a000000) {
        const bool exchanges = word >> 28 == 0xf;
        const bool links = field(word, 24, 1) != 0;
        add(at_ + 8 + with_sign(word, 24) * 4 + (exchanges && links ? 2 : 0),
            exchanges || links ? Kind::kCall : Kind::kJump);
      } else if ((word & 0x0fff0000) == 0x059f0000) {
        load_literal(target, at_ + 8 + field(word, 0, 12));
      } else if (form == 0x008f0000 || form == 0x079f0000) {  // add or ldr, from pc and a register
        complete(word & 15, at_ + 8);
      } else if ((word & 0x0fff0000) == 0x028f0000) {
        add(at_ + 8 + arm_immediate(word));
      } else if ((word & 0x0fb00000) == 0x03000000) {
        move_half(target, wide, field(word, 22, 1) != 0);
      }
    }
  }

  void scan_thumb() {
    for (ByteReader reader(code_.content); reader.remaining() >= 2;) {
      at_ = code_.address + reader.offset();
      const std::uint32_t first = reader.u16();
      const Address aligned_pc = (at_ + 4) & ~Address{3};
      if (first >= 0xe800) {
        consider_wide_thumb(first, reader.u16(), aligned_pc);
      } else if ((first & 0xf800) == 0x4800) {
        load_literal(field(first, 8, 3), aligned_pc + field(first, 0, 8) * 4);
      } else if ((first & 0xff78) == 0x4478) {
        complete(field(first, 7, 1) << 3 | field(first, 0, 3), at_ + 4);
      } else if ((first & 0xf800) == 0xa000) {
        add(aligned_pc + field(first, 0, 8) * 4);
      }
    }
  }

 private:
  struct Half {
    Address at = 0;
    Address value = 0;
  };

  void consider_wide_thumb(std::uint32_t first, std::uint32_t second, Address aligned_pc) {
    if ((first & 0xf800) == 0xf000 && second >= 0x8000 && (second & 0x5000) != 0) {
      const std::uint32_t sign = field(first, 10, 1);
      const std::uint32_t high = sign << 2 | (field(second, 13, 1) == sign ? 2 : 0) |
                                 (field(second, 11, 1) == sign ? 1 : 0);
      const std::int64_t distance =
          with_sign(high << 22 | field(first, 0, 10) << 12 | field(second, 0, 11) << 1, 25);
      add((field(second, 12, 1) == 0 ? aligned_pc : at_ + 4) + distance,
          field(second, 14, 1) != 0 ? Kind::kCall : Kind::kJump);
    } else if (first == 0xf8df && second >> 12 != kPc) {
      load_literal(second >> 12, aligned_pc + field(second, 0, 12));
    } else if ((first & 0xfb70) == 0xf240 && second < 0x8000) {
      move_half(field(second, 8, 4), thumb_immediate(first, second), field(first, 7, 1) != 0);
    }
  }

  void add(Address target, Kind kind = Kind::kData) {
    if (image_.word == 4) target &= UINT32_MAX;
    if (is_within(image_, target)) found_.push_back({at_, target, kind});
  }

  std::optional<Address> half(std::uint32_t number) const {
    const Half& known = halves_[number];
    return known.at != 0 && at_ - known.at <= kReach ? std::optional(known.value) : std::nullopt;
  }

  void hold(std::uint32_t number, Address value) {
    halves_[number] = {at_, value};
    if (!image_.is_relocatable || image_.format == Format::kPe) add(value);
  }

  void load_literal(std::uint32_t number, Address place) {
    if (const auto value = image_.number_at(place, 4)) hold(number, *value);
  }

  void move_half(std::uint32_t number, Address value, bool is_top) {
    if (!is_top) {
      halves_[number] = {at_, value};
    } else if (const auto low = half(number)) {
      hold(number, value << 16 | *low);
    }
  }

  void complete(std::uint32_t number, Address pc) {
    if (const auto distance = half(number)) add(pc + *distance);
    halves_[number] = {};
  }

  const Image& image_;
  const Region& code_;
  References& found_;
  Address at_ = 0;
  std::array<Half, 32> halves_;
};

}  // namespace

void scan_arm64(const Image& image, const Region& code, References& found) {
  Scanner(image, code, found).scan_arm64();
}

void scan_arm(const Image& image, const Region& code, bool thumb, References& found) {
  Scanner scanner(image, code, found);
  thumb ? scanner.scan_thumb() : scanner.scan_arm();
}

bool is_thumb(const Region& function) {
  if (function.address % 4 != 0 || function.content.size() < 4) return true;
  // Nearly every ARM instruction has the condition "always".
  ByteReader reader(function.content);
  int votes = 0;
  for (int i = 0; i < 7 && reader.remaining() >= 4; ++i) {
    const std::uint32_t word = reader.u32();
    votes += (word >> 28 == 0xe ? 1 : -1) * (i == 0 ? 2 : 1);
    if (word == 0xe12fff1e || (word & 0xffff8000) == 0xe8bd8000) break;  // It has returned.
  }
  return votes <= 0;
}

std::optional<Address> arm64_stub_slot(const Image& image, Address address) {
  constexpr std::uint32_t kLandingPad = 0xd503245f;
  if (image.number_at(address, 4) == kLandingPad) address += 4;
  ByteReader reader(image.bytes_at(address));
  const std::uint32_t first = reader.u32();
  const std::uint32_t second = reader.u32();
  // Only linkers use x16 and x17 for this.
  if (!is_adrp(first) || (first & 30) != 16) return std::nullopt;
  if (!is_ldr64(second) && !is_add64(second)) return std::nullopt;
  return adrp_page(address, first) + field(second, 10, 12) * (is_add64(second) ? 1 : 8);
}

std::optional<Address> arm_stub_slot(const Image& image, Address address) {
  address = past_veneer(image, address);
  ByteReader reader(image.bytes_at(address));
  std::uint32_t word = reader.u32();
  if (word == 0xe59fc004) {  // ldr ip, [pc, #4]; add ip, ip, pc; then a jump through or to ip.
    reader.skip(4);
    const bool is_through = (reader.u32() & 0xffffff00) == 0xe59cf000;
    const Address target = (address + 12 + reader.u32()) & UINT32_MAX;
    return is_through ? std::optional(target) : std::nullopt;
  }
  if ((word & 0xfffff000) != 0xe28fc000) return std::nullopt;  // add ip, pc, #n
  Address slot = address + 8 + arm_immediate(word);
  for (int i = 0; word = reader.u32(), i < 2 && (word & 0xfffff000) == 0xe28cc000; ++i)
    slot += arm_immediate(word);
  if ((word & 0xfffff000) != 0xe5bcf000) return std::nullopt;  // ldr pc, [ip, #n]!
  return (slot + field(word, 0, 12)) & UINT32_MAX;
}

}  // namespace tripod::native
