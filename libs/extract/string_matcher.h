// Finds the catalogue's strings, URIs and patterns in a string.
#pragma once

#include <unordered_map>

#include "base/text.h"
#include "extract/catalogue.h"
#include "extract/pattern_set.h"

namespace tripod::extract {

class StringMatcher {
 public:
  using Kind = CatalogueUse::Kind;

  StringMatcher(const pb::Catalogue& catalogue, Notes& notes) {
    for (const pb::Capability& capability : catalogue.capabilities()) {
      for (const std::string& whole : capability.strings()) wholes_.emplace(whole, &capability);
      for (const std::string& uri : capability.uris()) uris_.emplace_back(uri, &capability);
      for (const std::string& pattern : capability.patterns()) {
        if (const Result<> added = patterns_.add(pattern)) {
          pattern_owners_.push_back(&capability);
        } else {
          notes.gap("catalogue", capability.id(),
                    "a pattern is not valid: " + added.error().message);
        }
      }
    }
    patterns_.compile();
  }

  // Calls found(capability, kind) for each that `text` shows.
  template <class Found>
  void match(std::string_view text, Found found) const {
    const auto [first, last] = wholes_.equal_range(text);
    for (auto whole = first; whole != last; ++whole) found(whole->second, Kind::kString);
    if (text.find('/') != std::string_view::npos) {
      for (const auto& [prefix, capability] : uris_) {
        if (text.starts_with(prefix)) found(capability, Kind::kUri);
      }
    }
    for (const int pattern : patterns_.match(text)) found(pattern_owners_[pattern], Kind::kString);
  }

 private:
  std::unordered_multimap<std::string_view, const pb::Capability*> wholes_;
  std::vector<std::pair<std::string_view, const pb::Capability*>> uris_;
  PatternSet patterns_;
  std::vector<const pb::Capability*> pattern_owners_;
};

// As a Bundle lists a string.
inline std::string bounded_value(std::string_view raw) {
  constexpr std::size_t kMaxValueBytes = 300;
  return shorten(to_utf8(raw.substr(0, kMaxValueBytes + 4)), kMaxValueBytes);
}

}  // namespace tripod::extract
