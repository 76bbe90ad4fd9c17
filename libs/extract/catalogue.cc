#include "extract/catalogue.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "extract/pattern_set.h"

namespace tripod::extract {
namespace {

using Kind = CatalogueUse::Kind;

constexpr std::size_t kMaxValueBytes = 300;
constexpr int kCitedHiddenStrings = 24;

class StringMatcher {
 public:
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

std::string bounded(std::string_view raw) {
  return shorten(to_utf8(raw.substr(0, kMaxValueBytes + 4)), kMaxValueBytes);
}

}  // namespace

std::vector<CatalogueUse> find_catalogue_uses(LoadedApp& app) {
  const program::Program& program = app.program();
  const program::Ownership& ownership = app.ownership();
  std::vector<CatalogueUse> uses;
  const auto add = [&](program::MethodId method, std::uint32_t offset,
                       const pb::Capability* capability, Kind kind, std::string text) {
    if (capability->weight() == 0 && ownership.is_library(method)) return;
    uses.push_back({method, offset, capability, kind, std::move(text)});
  };
  for (const pb::Capability& capability : app.catalogue().capabilities()) {
    for (const std::string& name : capability.methods()) {
      for (const program::MethodId api : app.apis().methods(name)) {
        for (const program::Site site : program.sites(api))
          add(site.method, site.offset, &capability, Kind::kCall, {});
      }
      for (const flow::ReflectiveCall& call : app.reflection().calls) {
        if (!call.is(name, app.hierarchy())) continue;
        add(call.site.method, call.site.offset, &capability, Kind::kReflectiveCall, name);
      }
    }
    for (const std::string& name : capability.fields()) {
      for (const program::FieldId field : app.apis().fields(name)) {
        for (const program::Site site : program.sites(field))
          add(site.method, site.offset, &capability, Kind::kField, name);
      }
    }
  }
  const program::CallGraph& graph = app.call_graph();
  const auto may_matter = [&](program::Site site) { return app.may_matter(site.method); };
  const StringMatcher matcher(app.catalogue(), app.notes());
  for (program::StringId id{0}; id.value < program.string_count(); ++id.value) {
    if (std::ranges::none_of(program.sites(id), may_matter)) continue;
    matcher.match(program.text(id), [&](const pb::Capability* capability, Kind kind) {
      const std::string text = bounded(program.text(id));
      for (const program::Site site : program.sites(id))
        add(site.method, site.offset, capability, kind, text);
    });
  }
  const auto& capabilities = app.catalogue().capabilities();
  const auto hidden = std::ranges::find(capabilities, "text.hidden", &pb::Capability::id);
  for (int cited = 0; const flow::DecodedString& decoded : app.decoded().all()) {
    if (graph.is_rooted(decoded.method) && cited++ < kCitedHiddenStrings)
      add(decoded.method, decoded.offset, &*hidden, Kind::kString, bounded(decoded.text));
    matcher.match(decoded.text, [&](const pb::Capability* capability, Kind kind) {
      add(decoded.method, decoded.offset, capability, kind, bounded(decoded.text));
    });
  }
  const auto key = [](const CatalogueUse& use) {
    return std::tie(use.method, use.offset, use.capability->id());
  };
  std::ranges::stable_sort(uses, {}, key);
  uses.erase(std::ranges::unique(uses, {}, key).begin(), uses.end());
  return uses;
}

}  // namespace tripod::extract
