// Hash-consing for dense ids.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tripod::program {

// Finds ids by the hash of what they stand for, which the caller keeps in an array of its own.
//
// Hashes are keyed anew in each process, so that a sample cannot be built to collide. Ids are given
// in order of arrival, so no result depends on the key.
class IdTable {
 public:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  explicit IdTable(std::size_t expected = 0)
      : slots_(std::bit_ceil(expected + (expected / 2) + 16)) {}

  static std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
    // The address of a function is random under ASLR, and costs no system call.
    const auto key = reinterpret_cast<std::uintptr_t>(&IdTable::mix);
    const auto product = static_cast<__uint128_t>(hash ^ word ^ key) * 0x9e3779b97f4a7c15;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  }

  static std::uint64_t hash(std::string_view text) {
    std::uint64_t hash = mix(0, text.size());
    std::uint64_t word = 0;
    if (text.size() < sizeof word) {
      for (const char byte : text) word = word << 8 | static_cast<std::uint8_t>(byte);
      return mix(hash, word);
    }
    for (std::size_t at = 0; at < text.size(); at += sizeof word) {
      __builtin_memcpy(&word, text.data() + std::min(at, text.size() - sizeof word), sizeof word);
      hash = mix(hash, word);
    }
    return hash;
  }

  // The id for which `matches` holds, or kAbsent.
  template <class Matches>
  std::uint32_t find(std::uint64_t hash, Matches matches) const {
    return slots_[place(static_cast<std::uint32_t>(hash), matches)].id;
  }

  // The id for which `matches` holds, or else `fresh`, which the caller must then define.
  template <class Matches>
  std::uint32_t intern(std::uint64_t hash, std::size_t fresh, Matches matches) {
    Slot& slot = slots_[place(static_cast<std::uint32_t>(hash), matches)];
    if (slot.id != kAbsent) return slot.id;
    slot = {static_cast<std::uint32_t>(hash), static_cast<std::uint32_t>(fresh)};
    if (++size_ > slots_.size() / 4 * 3) grow();
    return static_cast<std::uint32_t>(fresh);
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t id = kAbsent;
  };

  template <class Matches>
  std::size_t place(std::uint32_t hash, Matches matches) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
      const Slot& slot = slots_[at];
      if (slot.id == kAbsent || (slot.hash == hash && matches(slot.id))) return at;
    }
  }

  void grow() {
    std::vector<Slot> old(slots_.size() * 2);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.id != kAbsent) slots_[place(slot.hash, [](std::uint32_t) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace tripod::program
