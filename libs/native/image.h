// An ELF, PE or Mach-O file as its loader would map it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace tripod::native {

// A virtual address, with the image at its preferred base.
using Address = std::uint64_t;

enum class Format : std::uint8_t { kElf, kPe, kMachO };
// The instruction sets that can be read.
enum class Arch : std::uint8_t { kOther, kX86, kX64, kArm, kArm64 };

// A section or a segment.
struct Region {
  std::string_view name;
  Address address = 0;
  std::uint64_t size = 0;  // As declared, so it may pass that of `content`.
  Bytes content;
  bool writable = false;
  bool executable = false;

  bool holds(Address place) const { return place - address < content.size(); }
};

struct Import {
  std::string_view name;  // Empty if it goes by `ordinal`.
  std::string_view library;
  std::uint32_t ordinal = 0;
};

struct Symbol {
  std::string_view name;
  Address address = 0;
};

// A place that the loader fills with an address.
struct Pointer {
  Address slot;
  std::uint64_t target;  // In Image::import_slots, a position in Image::imports.
};

// Views are of `file`, which must outlive it, and text is as the file has it. On 32-bit ARM, the
// address of a Thumb function may be odd.
struct Image {
  Bytes file;
  Format format = Format::kElf;
  Arch arch = Arch::kOther;
  std::string machine;
  std::string_view kind;  // program, library or object
  std::uint8_t word = 4;  // The size of a pointer.
  bool big_endian = false;
  bool is_relocatable = true;  // So its code holds no absolute addresses.
  Address base = 0;
  std::optional<Address> entry;
  std::string_view interpreter;
  std::vector<std::string_view> traits;

  std::vector<Region> sections;  // As declared.
  // These three are sorted, and no two regions of one list overlap.
  std::vector<Region> mapped;
  std::vector<Region> code;
  std::vector<Region> data;  // Where strings and tables may be.
  Bytes overlay;             // What follows all that the format accounts for.

  std::vector<std::string_view> libraries;
  std::vector<Import> imports;
  std::vector<Symbol> exports;
  std::vector<Symbol> symbols;        // Other functions that have a name.
  std::vector<Pointer> import_slots;  // Sorted, as are `relocations`.
  std::vector<Pointer> relocations;   // Only those whose target the slot itself does not hold.
  std::vector<Address> starts;        // Of functions, by the tables for unwinding.
  std::vector<Address> initializers;  // Run by the loader, before the entry.
  Address offset_table = 0;           // What position-independent x86 code counts from.

  std::vector<std::string> damage;  // The tables that could not be read.
  std::string unread_logic;         // Why its logic is not the machine code that can be seen.

  const Region* region_at(Address address) const;
  // From `address` to the end of its region; empty if the file has nothing there.
  Bytes bytes_at(Address address) const;
  std::optional<std::uint64_t> number_at(Address address, std::size_t size) const;
  // What a slot points to once the image is loaded, if that is within the image.
  std::optional<Address> pointer_at(Address slot) const;
  const Import* import_at(Address slot) const;
  // Up to the first NUL, and at most 4 KiB.
  std::string_view name_at(Address address) const;
  Address code_address(Address pointer) const {
    return arch == Arch::kArm ? pointer & ~Address{1} : pointer;
  }
};

// The one of sorted `regions` that holds `address`.
const Region* find_region(std::span<const Region> regions, Address address);

}  // namespace tripod::native
