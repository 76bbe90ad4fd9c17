#include "native/strings.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/lower_case.h"

namespace tripod::native {
namespace {

constexpr std::size_t kMaxCharacters = 1024;
// Go and Rust do not end their strings, so all of a program's make one run.
constexpr std::size_t kMaxLead = 512;
constexpr std::uint32_t kLowerCase = 0x20202020;

bool is_printable(Bytes bytes, std::size_t at, std::size_t width) {
  if (at + width > bytes.size() || (width == 2 && bytes[at + 1] != 0)) return false;
  const std::uint8_t c = bytes[at];
  return (c >= ' ' && c <= '~') || c == '\n' || c == '\r' || c == '\t';
}

Text read(const Region& region, std::size_t at, std::size_t width) {
  Text text{region.address + at};
  for (; text.value.size() < kMaxCharacters && is_printable(region.content, at, width); at += width)
    text.value += static_cast<char>(region.content[at]);
  text.size = text.value.size() * width;
  return text;
}

std::size_t hash(std::uint32_t piece) { return piece * 0x9e3779b1 >> 16; }

// Four characters as bytes. Of wide ones only the low halves are kept.
template <std::size_t kWidth>
std::uint32_t piece_at(const std::uint8_t* place) {
  std::uint64_t word = 0;
  std::memcpy(&word, place, 4 * kWidth);
  if constexpr (kWidth == 2) {
    if ((word & 0xff00ff00ff00ff00) != 0) return 0;
    word = (word | word >> 8) & 0x0000ffff0000ffff;
    word |= word >> 16;
  }
  return static_cast<std::uint32_t>(word) | kLowerCase;
}

}  // namespace

std::optional<Text> text_at(const Image& image, Address address) {
  const Region* region = find_region(image.data, address);
  if (region != nullptr && region->name == "__cfstring") {
    address = image.pointer_at(address + 2 * image.word).value_or(0);
    region = find_region(image.data, address);
  }
  // Compilers for ARM put short strings after the function that uses them.
  if (region == nullptr && image.arch == Arch::kArm && address % 4 == 0)
    region = find_region(image.code, address);
  if (region == nullptr) return std::nullopt;
  const std::size_t at = address - region->address;
  Text text = read(*region, at, 1);
  if (text.size == 1 && image.format == Format::kPe) {
    if (Text wide = read(*region, at, 2); wide.value.size() > 2) text = std::move(wide);
  }
  const bool is_ended =
      at + text.size < region->content.size() && region->content[at + text.size] == 0;
  if (text.size == 0 || (!is_ended && text.value.size() < 8)) return std::nullopt;
  return text;
}

void each_text(const Image& image, std::size_t least,
               const std::function<void(const Text&)>& visit) {
  for (const Region& region : image.data) {
    for (std::size_t at = 0; at < region.content.size();) {
      Text text = read(region, at, 1);
      if (text.size == 1 && image.format == Format::kPe && at % 2 == 0) {
        if (Text wide = read(region, at, 2); wide.value.size() >= least) text = std::move(wide);
      }
      at += std::max<std::size_t>(text.size, 1);
      if (text.value.size() >= least) visit(text);
    }
  }
}

FragmentFinder::FragmentFinder(std::vector<std::string> fragments)
    : fragments_(std::move(fragments)) {
  for (std::uint32_t i = 0; i < fragments_.size(); ++i) {
    const std::string& fragment = fragments_[i] = lower_case(fragments_[i]);
    for (std::uint32_t offset = 0; offset < 4 && fragment.size() >= kLeastBytes; ++offset) {
      const std::uint32_t piece = piece_at<1>(as_bytes(fragment).data() + offset);
      filter_.set(hash(piece));
      pieces_.emplace(piece, Piece{i, offset});
    }
  }
}

template <std::size_t kWidth>
void FragmentFinder::search(const Region& region, const Wants& wants, const Found& found) const {
  const Bytes bytes = region.content;
  const auto stands_at = [&](std::string_view fragment, std::size_t at) {
    return std::ranges::all_of(fragment, [&](char wanted) {
      if (!is_printable(bytes, at, kWidth)) return false;
      const std::uint8_t c = bytes[std::exchange(at, at + kWidth)];
      return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == wanted;
    });
  };
  for (std::size_t at = 0; at + 4 * kWidth <= bytes.size(); at += 4 * kWidth) {
    const std::uint32_t piece = piece_at<kWidth>(bytes.data() + at);
    if (!filter_[hash(piece)]) [[likely]]
      continue;
    for (auto [entry, end] = pieces_.equal_range(piece); entry != end; ++entry) {
      const auto [fragment, offset] = entry->second;
      if (at < offset * kWidth) continue;
      const std::size_t place = at - offset * kWidth;
      if (!stands_at(fragments_[fragment], place) || !wants(fragment)) continue;
      std::size_t start = place;
      while (start >= kWidth && place - start < kMaxLead * kWidth &&
             is_printable(bytes, start - kWidth, kWidth))
        start -= kWidth;
      if (place - start == kMaxLead * kWidth) start = place;
      found(read(region, start, kWidth), fragment);
    }
  }
}

void FragmentFinder::search(const Image& image, const Wants& wants, const Found& found) const {
  for (const Region& region : image.data) {
    search<1>(region, wants, found);
    if (image.format == Format::kPe) search<2>(region, wants, found);
  }
}

}  // namespace tripod::native
