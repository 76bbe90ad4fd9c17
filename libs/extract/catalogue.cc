#include "extract/catalogue.h"

#include <algorithm>

#include "extract/string_matcher.h"

namespace tripod::extract {
namespace {

using Kind = CatalogueUse::Kind;

constexpr int kCitedHiddenStrings = 24;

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
      const std::string text = bounded_value(program.text(id));
      for (const program::Site site : program.sites(id))
        add(site.method, site.offset, capability, kind, text);
    });
  }
  const auto& capabilities = app.catalogue().capabilities();
  const auto hidden = std::ranges::find(capabilities, "text.hidden", &pb::Capability::id);
  for (int cited = 0; const flow::DecodedString& decoded : app.decoded().all()) {
    if (graph.is_rooted(decoded.method) && cited++ < kCitedHiddenStrings)
      add(decoded.method, decoded.offset, &*hidden, Kind::kString, bounded_value(decoded.text));
    matcher.match(decoded.text, [&](const pb::Capability* capability, Kind kind) {
      add(decoded.method, decoded.offset, capability, kind, bounded_value(decoded.text));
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
