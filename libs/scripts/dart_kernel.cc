// Dart kernel, as a debug build of Flutter holds it, after the Dart SDK's pkg/kernel/binary.md: the
// source of every file, and the table of strings.
#include <fmt/format.h>

#include <algorithm>

#include "base/byte_reader.h"
#include "base/split.h"
#include "scripts/packed_number.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

constexpr std::uint32_t kMagic = 0x90abcdef;
// The index of a component has grown and shrunk between versions.
constexpr std::size_t kMostIndexWords = 12;

std::uint32_t word_at(Bytes bytes, std::uint64_t offset) {
  return __builtin_bswap32(ByteReader(bytes, offset).u32());
}

std::string_view read_text(ByteReader& reader) { return as_text(reader.take(read_packed(reader))); }

bool is_library(std::string_view uri) {
  const auto holds = [&](std::string_view part) {
    return uri.find(part) != std::string_view::npos;
  };
  return uri.starts_with("org-dartlang-sdk:") || holds("/packages/flutter/lib/") ||
         holds("/hosted/pub.dev/") || holds("/hosted/pub.dartlang.org/");
}

Result<> read_sources(Script& script, Bytes component, std::uint32_t start, std::uint64_t end) {
  const std::uint64_t count = word_at(component, start);
  if (end > component.size() || count * 4 > end || !script.spend(count))
    return fail("its table of sources is damaged");
  for (std::uint64_t row = end - (count * 4); row < end; row += 4) {
    ByteReader entry(component, word_at(component, row));
    const std::string_view uri = read_text(entry);
    const std::string_view text = read_text(entry);
    TRIPOD_TRY(entry.check("a source"));
    if (!script.spend(uri.size())) break;
    add_source(script, {text, Syntax::kDart, std::string(uri.substr(uri.rfind('/') + 1, 100)),
                        is_library(uri)});
  }
  return {};
}

// False unless `bytes` are a table of strings, and at most the padding after one.
bool read_strings(Script& script, Bytes bytes) {
  ByteReader table(bytes);
  std::vector<std::uint32_t> ends;
  for (std::uint32_t left = read_packed(table); left > 0 && table.ok(); --left) {
    ends.push_back(read_packed(table));
    if (ends.size() > 1 && ends.back() < ends[ends.size() - 2]) return false;
  }
  const std::string_view texts = as_text(table.take(ends.empty() ? 0 : ends.back()));
  if (ends.empty() || !table.ok() || table.remaining() >= 8) return false;
  for (std::uint32_t start = 0; const std::uint32_t end : ends) {
    const std::string_view text = texts.substr(start, end - start);
    start = end;
    const bool is_package = text.starts_with("package:") && text.ends_with(".dart");
    if (is_package) script.add_package(split_once(text.substr(8), "/").first);
    script.add_row("strings", script.intern(text), text.data() - as_text(script.bytes()).data(),
                   is_package || text.starts_with("dart.") ? Role::kName : Role::kValue);
  }
  return true;
}

Result<> read_component(Script& script, Bytes component) {
  const std::uint64_t libraries = word_at(component, component.size() - 8);
  const std::uint64_t tail = 8 + (4 * (libraries + 1));
  if (word_at(component, 0) != kMagic || tail + (4 * kMostIndexWords) > component.size())
    return fail("its index is damaged");
  // The sources follow the last library, and theirs is the first of the index's offsets.
  const std::uint32_t sources = word_at(component, component.size() - 12);
  std::vector<std::uint32_t> offsets;
  while (offsets.size() < kMostIndexWords && (offsets.empty() || offsets.back() != sources))
    offsets.push_back(word_at(component, component.size() - tail - (4 * (offsets.size() + 1))));
  if (offsets.back() != sources) return fail("its index is of an unknown form");
  offsets.push_back(component.size() - tail - (4 * offsets.size()));
  std::erase_if(offsets, [&](std::uint32_t at) { return at <= sources || at > component.size(); });
  std::ranges::sort(offsets);
  if (offsets.empty()) return fail("its index is damaged");
  TRIPOD_TRY(read_sources(script, component, sources, offsets[0]));
  for (std::size_t i = offsets.size() - 1; i > 0; --i) {
    if (read_strings(script, component.first(offsets[i]).subspan(offsets[i - 1]))) return {};
  }
  return fail("its table of strings was not found");
}

}  // namespace

Result<> read_dart_kernel(Script& script) {
  script.set_format(fmt::format("Dart kernel {}", word_at(script.bytes(), 4)));
  // Components may be joined, and each ends with its size.
  for (Bytes rest = script.bytes(); !rest.empty();) {
    const std::uint32_t size = word_at(rest, rest.size() - 4);
    if (size < 4 * kMostIndexWords || size > rest.size()) return fail("it is cut short");
    TRIPOD_TRY(read_component(script, rest.last(size)));
    rest = rest.first(rest.size() - size);
  }
  return {};
}

}  // namespace tripod::scripts
