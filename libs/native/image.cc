#include "native/image.h"

#include <algorithm>
#include <cstring>

namespace tripod::native {
namespace {

constexpr std::size_t kMaxNameBytes = 4096;
// A chained fixup of Mach-O keeps flags and the next link above its target.
constexpr std::uint64_t kChainedTarget = (std::uint64_t{1} << 36) - 1;

const Pointer* find_slot(const std::vector<Pointer>& pointers, Address slot) {
  if (pointers.empty() || slot < pointers.front().slot) return nullptr;
  const auto found = std::ranges::lower_bound(pointers, slot, {}, &Pointer::slot);
  return found != pointers.end() && found->slot == slot ? &*found : nullptr;
}

}  // namespace

const Region* find_region(std::span<const Region> regions, Address address) {
  const auto after = std::ranges::upper_bound(regions, address, {}, &Region::address);
  return after != regions.begin() && after[-1].holds(address) ? &after[-1] : nullptr;
}

const Region* Image::region_at(Address address) const { return find_region(mapped, address); }

Bytes Image::bytes_at(Address address) const {
  const Region* region = region_at(address);
  return region == nullptr ? Bytes() : region->content.subspan(address - region->address);
}

std::optional<std::uint64_t> Image::number_at(Address address, std::size_t size) const {
  const Bytes bytes = bytes_at(address);
  std::uint64_t number = 0;
  if (size == 0 || size > sizeof number || bytes.size() < size) return std::nullopt;
  std::memcpy(&number, bytes.data(), size);
  return big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
}

std::optional<Address> Image::pointer_at(Address slot) const {
  if (const Pointer* relocated = find_slot(relocations, slot)) return relocated->target;
  Address target = number_at(slot, word).value_or(0);
  if (format == Format::kMachO && target >> 63 == 0 && target != 0) {
    target &= kChainedTarget;
    if (target < base) target += base;
  }
  return target != 0 && region_at(target) != nullptr ? std::optional(target) : std::nullopt;
}

const Import* Image::import_at(Address slot) const {
  const Pointer* found = find_slot(import_slots, slot);
  return found == nullptr ? nullptr : &imports[found->target];
}

std::string_view Image::name_at(Address address) const {
  const std::string_view text = as_text(bytes_at(address)).substr(0, kMaxNameBytes);
  return text.substr(0, text.find('\0'));
}

}  // namespace tripod::native
