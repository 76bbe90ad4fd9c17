// The strings of a Dart snapshot. Its layout changes with every release of Dart, but the two ways
// in which it keeps strings have not, so those are found without following the rest.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/byte_reader.h"
#include "base/split.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kMagic = "\xf5\xf5\xdc\xdc";
constexpr std::size_t kVersionBytes = 32;
constexpr std::size_t kMaxFeatureBytes = 1024;
constexpr std::size_t kLeastPlain = 4;
constexpr std::size_t kCheckedBytes = 64;
// A run is believed after this many plain strings, and until this many others follow one another.
constexpr std::size_t kProof = 8;
constexpr std::size_t kMostDoubts = 256;

struct Text {
  Bytes units;
  std::size_t width = 1;
};

bool is_ascii(Bytes bytes) {
  return std::ranges::all_of(bytes, [](std::uint8_t c) { return c < 0x7f && c >= '\t'; });
}

void add(Script& script, Text text) {
  if (!script.spend(text.units.size())) return;
  const std::string_view value = text.width == 1 && is_ascii(text.units)
                                     ? as_text(text.units)
                                     : script.keep(from_units(text.units, text.width));
  const bool is_library = value.starts_with("package:") && value.ends_with(".dart");
  if (is_library) script.add_package(split_once(value.substr(8), "/").first);
  const bool is_name = is_library || value.starts_with("dart:") || value.starts_with("dart.");
  script.add_row("strings", script.intern(value), text.units.data() - script.bytes().data(),
                 is_name ? Role::kName : Role::kValue);
}

// Twice the length, plus one for UTF-16, in digits of seven bits of which the last is marked.
std::optional<Text> next_text(ByteReader& stream) {
  std::uint32_t number = 0;
  for (unsigned shift = 0; shift < 28 && stream.ok(); shift += 7) {
    const std::uint8_t digit = stream.u8();
    number |= (digit & 0x7fU) << shift;
    if (digit < 0x80) continue;
    const std::size_t width = 1 + (number & 1);
    const Bytes units = stream.array(number >> 1, width);
    return stream.ok() ? std::optional(Text{units, width}) : std::nullopt;
  }
  return std::nullopt;
}

bool is_plain(const std::optional<Text>& text) {
  return text && text->width == 1 && text->units.size() >= kLeastPlain &&
         is_ascii(text->units.first(std::min(text->units.size(), kCheckedBytes)));
}

// Whether `bytes` hold two strings, as they do if some other number was taken for their length.
bool holds_strings(Bytes bytes) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ByteReader stream(bytes, at);
    if (bytes[at] >= 0x80 && is_plain(next_text(stream)) && is_plain(next_text(stream)))
      return true;
  }
  return false;
}

// The strings that follow one another from the start of `bytes`, if there are enough to be sure.
std::vector<Text> run_at(Script& script, Bytes bytes) {
  std::vector<Text> run;
  std::size_t plain = 0;
  std::size_t sure = 0;
  ByteReader stream(bytes);
  while (const std::optional<Text> text = next_text(stream)) {
    if (is_plain(text)) {
      ++plain;
      sure = run.size() + 1;
    } else if (const bool is_proven = plain >= kProof;
               plain == 0 || run.size() - sure >= (is_proven ? kMostDoubts : kProof) ||
               (!is_proven && text->units.size() > 2 * kCheckedBytes) ||
               !script.spend(text->units.size()) || holds_strings(text->units)) {
      break;
    }
    run.push_back(*text);
  }
  run.resize(plain < kProof ? 0 : sure);
  return run;
}

// With compressed pointers, as on 64-bit Android, strings are written into the snapshot's stream.
void read_stream(Script& script, Bytes stream) {
  while (stream.size() > kProof) {
    const std::vector<Text> run = run_at(script, stream);
    for (const Text text : run) add(script, text);
    stream = run.empty() ? stream.subspan(1)
                         : stream.subspan(std::to_address(run.back().units.end()) - stream.data());
  }
}

// Otherwise they lie after it as the objects that they will be: tags, a hash, a length and the
// text. One string that every snapshot has shows the order of those, and the class in the tags.
void read_objects(Script& script, Bytes all) {
  constexpr std::string_view kKnown = "dart:core\0"sv;
  constexpr std::size_t kAlignment = 8;
  const auto word = [&](std::size_t at) { return ByteReader(all, at).u32(); };
  std::size_t known = 0;
  std::size_t header = 0;
  std::size_t length_at = 0;
  while (length_at == 0) {
    known = as_text(all).find(kKnown, std::max<std::size_t>(known + 1, 16));
    if (known == std::string_view::npos) return;
    header = known % kAlignment == 0 ? 16 : 12;
    for (const std::size_t place : {4, 8}) {
      if (word(known - header + place) == 2 * (kKnown.size() - 1)) length_at = place;
    }
  }
  const std::uint32_t tags = word(known - header);
  const unsigned shift = tags >> 16 < 0x10 ? 12 : 16;
  for (std::size_t at = 0; at + header <= all.size(); at += kAlignment) {
    // The class of two-byte strings follows that of one-byte strings.
    const std::uint32_t extra = (word(at) >> shift) - (tags >> shift);
    if (extra > 1 || (word(at) & 0xf) != (tags & 0xf)) continue;
    const Bytes units = ByteReader(all, at + header).array(word(at + length_at) / 2, 1 + extra);
    if (units.empty()) continue;
    add(script, {units, 1 + extra});
    at += units.size() / kAlignment * kAlignment;
  }
}

}  // namespace

Result<> read_dart_snapshots(Script& script) {
  const std::string_view all = as_text(script.bytes());
  bool has_objects = false;
  for (std::size_t at = all.find(kMagic); at != std::string_view::npos;
       at = all.find(kMagic, at + 1)) {
    ByteReader header(script.bytes(), at + kMagic.size());
    const std::uint64_t size = header.u64();
    header.skip(8);  // Its kind.
    const std::string_view version = as_text(header.take(kVersionBytes));
    if (!header.ok() || version.find_first_not_of("0123456789abcdef") != std::string_view::npos)
      continue;
    script.set_format(fmt::format("Dart snapshot {}", version));
    const std::string_view features =
        split_once(all.substr(header.offset(), kMaxFeatureBytes), "\0"sv).first;
    const std::string_view stream = all.substr(at, size + kMagic.size());
    if (features.find(" compressed-pointers") == std::string_view::npos) {
      has_objects = true;
    } else if (script.spend(stream.size())) {
      read_stream(script, as_bytes(stream));
    }
  }
  if (has_objects) read_objects(script, script.bytes());
  if (!script.format().empty() && script.literals().empty()) return fail("no strings were found");
  return {};
}

}  // namespace tripod::scripts
