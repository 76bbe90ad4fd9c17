#include "native/code_map.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tripod::native {
namespace {

using Kind = Reference::Kind;

constexpr std::uint32_t kNoName = UINT32_MAX;
constexpr Address kStubBytes = 6;

// Whether x86 code seems to end just before `at`: in padding, or in a return.
bool follows_an_end(const Region& code, std::size_t at) {
  if (at < 3) return at == 0;
  const std::uint8_t last = code.content[at - 1];
  return last == 0xcc || last == 0x90 || last == 0xc3 ||
         (last == 0 && (code.content[at - 3] == 0xc2 || (code.address + at) % 16 == 0));
}

}  // namespace

CodeMap::CodeMap(const Image& image, std::uint64_t max_bytes) : image_(image) {
  std::uint64_t size = 0;
  for (Region region : image.code) {
    const std::uint64_t room = image.arch == Arch::kOther ? 0 : max_bytes - size;
    const std::size_t kept = std::min<std::uint64_t>(region.content.size(), room);
    unread_bytes_ += region.content.size() - kept;
    if (kept == 0) continue;
    region.content = region.content.first(kept);
    code_.push_back(region);
    firsts_.push_back(std::exchange(size, size + kept));
  }
  marks_.resize(size / 64 + 1);
  for (const Region& region : code_) mark(region.address);
  if (image.entry) mark(*image.entry);
  for (const auto* addresses : {&image.starts, &image.initializers}) {
    for (const Address address : *addresses) mark(address);
  }
  for (const auto* symbols : {&image.exports, &image.symbols}) {
    for (const Symbol& symbol : *symbols) mark(symbol.address);
  }
  scan();
  number_functions();

  names_.assign(starts_.size(), kNoName);
  std::uint32_t name = 0;
  for (const auto* symbols : {&image.exports, &image.symbols}) {
    for (const Symbol& named : *symbols) {
      const FunctionId function = starting_at(named.address);
      // Of aliases, the plainest: socket before __socket.
      if (function != kNoFunction &&
          (names_[function] == kNoName || (is_exported(function) == (symbols == &image.exports) &&
                                           named.name.size() < symbol(function).size())))
        names_[function] = name;
      ++name;
    }
  }
  first_references_.reserve(starts_.size() + 1);
  for (std::uint32_t i = 0; const Address start : starts_) {
    while (i < references_.size() && references_[i].from < start) ++i;
    first_references_.push_back(i);
  }
  first_references_.push_back(references_.size());
  find_stubs();
}

std::size_t CodeMap::position(Address address) const {
  const Region* region = find_region(code_, address);
  if (region == nullptr) return SIZE_MAX;
  return firsts_[region - code_.data()] + (address - region->address);
}

void CodeMap::mark(Address address) {
  const std::size_t at = position(image_.code_address(address));
  if (at != SIZE_MAX) marks_[at / 64] |= std::uint64_t{1} << at % 64;
}

void CodeMap::number_functions() {
  starts_.clear();
  ranks_.resize(marks_.size());
  std::size_t region = 0;
  for (std::size_t word = 0; word < marks_.size(); ++word) {
    ranks_[word] = starts_.size();
    for (std::uint64_t bits = marks_[word]; bits != 0; bits &= bits - 1) {
      const std::size_t at = word * 64 + std::countr_zero(bits);
      while (region + 1 < code_.size() && firsts_[region + 1] <= at) ++region;
      starts_.push_back(code_[region].address + (at - firsts_[region]));
    }
  }
}

void CodeMap::scan() {
  references_.reserve(marks_.size() * 3);
  if (image_.arch == Arch::kArm) {
    // The instruction set may change with each function.
    number_functions();
    for (FunctionId function = 0; function < size(); ++function) {
      const Region code = body(function);
      scan_arm(image_, code, is_thumb(code), references_);
    }
  } else {
    for (const Region& code : code_)
      (image_.arch == Arch::kArm64 ? scan_arm64 : scan_x86)(image_, code, references_);
  }
  for (Address last = 0; const Reference& reference : references_) {
    if (may_start(reference)) mark(reference.to);
    // A row of stubs, of which some may never be called.
    if (image_.format == Format::kPe &&
        reference.from - std::exchange(last, reference.from) == kStubBytes &&
        x86_stub_slot(image_, reference.from) &&
        x86_stub_slot(image_, reference.from - kStubBytes)) {
      mark(reference.from - kStubBytes);
      mark(reference.from);
    }
  }
}

bool CodeMap::may_start(const Reference& reference) const {
  const Region* code = find_region(code_, reference.to);
  if (code == nullptr) return false;
  const bool is_x86 = image_.arch == Arch::kX86 || image_.arch == Arch::kX64;
  // With a table, only the few functions that it leaves out remain to be found.
  const bool has_table = image_.starts.size() * 16 >= marks_.size() / 16 + 1;
  const bool is_apart = is_x86 && follows_an_end(*code, reference.to - code->address);
  if (reference.kind == Kind::kCall)
    return !is_x86 || !has_table || is_apart || reference.to % 8 == 0 ||
           !code->holds(reference.from) || x86_stub_slot(image_, reference.to);
  // Into another section, as to a stub.
  if (reference.kind == Kind::kJump)
    return !code->holds(reference.from) ||
           (is_x86 && image_.format == Format::kPe && x86_stub_slot(image_, reference.to));
  if (image_.arch == Arch::kArm) return reference.to % 2 == 1 && !has_table;
  return is_apart && !has_table;
}

void CodeMap::find_stubs() {
  stub_of_.assign(starts_.size(), kNoFunction);
  const auto stub_slot = image_.arch == Arch::kArm64 ? arm64_stub_slot
                         : image_.arch == Arch::kArm ? arm_stub_slot
                                                     : x86_stub_slot;
  for (FunctionId function = 0; function < size(); ++function) {
    const auto slot = stub_slot(image_, starts_[function]);
    if (!slot) continue;
    const Target found = through(*slot);
    if (found.import == nullptr && found.function == kNoFunction) continue;
    stub_of_[function] = stubs_.size();
    stubs_.push_back(found);
  }
}

Region CodeMap::body(FunctionId function) const {
  Region code = *find_region(code_, starts_[function]);
  code.content = code.content.subspan(starts_[function] - code.address);
  code.address = starts_[function];
  if (function + 1 < size() && code.holds(starts_[function + 1]))
    code.content = code.content.first(starts_[function + 1] - code.address);
  code.size = code.content.size();
  return code;
}

std::string_view CodeMap::symbol(FunctionId function) const {
  const std::uint32_t name = names_[function];
  if (name == kNoName) return {};
  return is_exported(function) ? image_.exports[name].name
                               : image_.symbols[name - image_.exports.size()].name;
}

FunctionId CodeMap::holding(Address address) const {
  const std::size_t at = position(address);
  if (at == SIZE_MAX) return kNoFunction;
  return ranks_[at / 64] + std::popcount(marks_[at / 64] << (63 - at % 64)) - 1;
}

FunctionId CodeMap::starting_at(Address address) const {
  address = image_.code_address(address);
  const FunctionId function = holding(address);
  return function != kNoFunction && starts_[function] == address ? function : kNoFunction;
}

std::span<const Reference> CodeMap::references(FunctionId function) const {
  const std::uint32_t first = first_references_[function];
  return references().subspan(first, first_references_[function + 1] - first);
}

Target CodeMap::called(Address address) const {
  const FunctionId function = starting_at(address);
  return function != kNoFunction && is_stub(function) ? stubs_[stub_of_[function]]
                                                      : Target{.function = function};
}

Target CodeMap::through(Address slot) const {
  if (const Import* import = image_.import_at(slot)) return {.import = import};
  const auto pointer = image_.pointer_at(slot);
  return {.function = pointer ? starting_at(*pointer) : kNoFunction};
}

Target CodeMap::target(const Reference& reference) const {
  if (reference.kind != Kind::kData || position(reference.to) != SIZE_MAX)
    return called(reference.to);
  return reference.to % image_.word == 0 ? through(reference.to) : Target();
}

}  // namespace tripod::native
