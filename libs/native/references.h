// Every address that code names, found by the bit patterns of the few instructions that can name
// one. That is a hundred times faster than disassembling, and now and then mistakes an operand for
// an instruction, so what matters is confirmed by a Trace.
#pragma once

#include "native/image.h"

namespace tripod::native {

struct Reference {
  enum class Kind : std::uint8_t {
    kCall,
    kJump,
    kData,  // Takes the address, reads from it, or calls through it.
  };
  Address from;
  Address to;
  Kind kind;
};

using References = std::vector<Reference>;

// Each appends those in `code`, in order.
void scan_x86(const Image& image, const Region& code, References& found);
void scan_arm64(const Image& image, const Region& code, References& found);
void scan_arm(const Image& image, const Region& code, bool thumb, References& found);

// If the code at `address` only jumps through a slot, as an entry of a PLT does: that slot.
std::optional<Address> x86_stub_slot(const Image& image, Address address);
std::optional<Address> arm64_stub_slot(const Image& image, Address address);
std::optional<Address> arm_stub_slot(const Image& image, Address address);

// Judged by its looks, since not every table keeps the bit that tells.
bool is_thumb(const Region& function);

// Whether `address` lies between the image's first and last byte.
inline bool is_within(const Image& image, Address address) {
  const Region& last = image.mapped.back();
  return address - image.base < last.address + last.content.size() - image.base;
}

}  // namespace tripod::native
