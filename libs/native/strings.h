// Text in an image's data.
#pragma once

#include <bitset>
#include <functional>
#include <map>

#include "native/image.h"

namespace tripod::native {

struct Text {
  Address address = 0;
  std::string value;     // At most 1 KiB.
  std::size_t size = 0;  // Of `value` in the file, where each character may take two bytes.
};

// The printable text that starts at `address`: in bytes or, in a PE file, in UTF-16. A constant
// string of Core Foundation counts as its characters.
std::optional<Text> text_at(const Image& image, Address address);

// Visits every run of at least `least` printable characters in the data, in order.
void each_text(const Image& image, std::size_t least,
               const std::function<void(const Text&)>& visit);

// Finds the texts that hold any of many fragments, whatever their case, while looking at only every
// fourth place.
class FragmentFinder {
 public:
  // Shorter fragments are passed over.
  static constexpr std::size_t kLeastBytes = 7;

  explicit FragmentFinder(std::vector<std::string> fragments);

  // Both take the position of a fragment. `wants` is asked at each place that holds one, and if it
  // agrees, `found` gets the text around that place.
  using Wants = std::function<bool(std::size_t)>;
  using Found = std::function<void(const Text&, std::size_t)>;
  void search(const Image& image, const Wants& wants, const Found& found) const;

 private:
  // Four characters of a fragment.
  struct Piece {
    std::uint32_t fragment;
    std::uint32_t offset;
  };

  template <std::size_t kWidth>
  void search(const Region& region, const Wants& wants, const Found& found) const;

  std::vector<std::string> fragments_;
  std::bitset<1 << 16> filter_;
  std::multimap<std::uint32_t, Piece> pieces_;
};

}  // namespace tripod::native
