// An image's functions, and what each refers to.
#pragma once

#include "native/references.h"

namespace tripod::native {

// Dense, and in the order of their addresses.
using FunctionId = std::uint32_t;
inline constexpr FunctionId kNoFunction = UINT32_MAX;

// What a call or a pointer leads to, through any stub: one of these, or neither.
struct Target {
  const Import* import = nullptr;
  FunctionId function = kNoFunction;
};

// A function runs from its start to the next one's. Starts come from the tables for unwinding, from
// symbols, and from calls. Immutable.
class CodeMap {
 public:
  // `image` must outlive it. Code past `max_bytes`, or of an unknown Arch, has no functions.
  CodeMap(const Image& image, std::uint64_t max_bytes);

  const Image& image() const { return image_; }
  std::uint64_t unread_bytes() const { return unread_bytes_; }
  std::uint32_t size() const { return starts_.size(); }

  Address start(FunctionId function) const { return starts_[function]; }
  Region body(FunctionId function) const;
  // Empty if it has none.
  std::string_view symbol(FunctionId function) const;
  bool is_exported(FunctionId function) const { return names_[function] < image_.exports.size(); }

  FunctionId holding(Address address) const;
  FunctionId starting_at(Address address) const;

  // Ordered by `from`.
  std::span<const Reference> references() const { return references_; }
  std::span<const Reference> references(FunctionId function) const;

  // For a call or a jump to `address`.
  Target called(Address address) const;
  // For a pointer that is read from `slot`.
  Target through(Address slot) const;
  // A function's own address counts as a call of it, since that is what it is taken for.
  Target target(const Reference& reference) const;
  bool is_stub(FunctionId function) const { return stub_of_[function] != kNoFunction; }

 private:
  // The place of an address in all code laid end to end, or SIZE_MAX.
  std::size_t position(Address address) const;
  void mark(Address address);
  void number_functions();
  void scan();
  bool may_start(const Reference& reference) const;
  void find_stubs();

  const Image& image_;
  std::vector<Region> code_;
  std::vector<std::size_t> firsts_;  // The position of each of code_.
  std::uint64_t unread_bytes_ = 0;
  std::vector<std::uint64_t> marks_;  // A bit for each position that starts a function.
  std::vector<std::uint32_t> ranks_;  // How many start before each word of marks_.
  std::vector<Address> starts_;
  std::vector<std::uint32_t> names_;  // A position in the exports followed by the symbols.
  std::vector<std::uint32_t> first_references_;
  std::vector<std::uint32_t> stub_of_;  // A position in stubs_.
  std::vector<Target> stubs_;
  References references_;
};

}  // namespace tripod::native
