#include "extract/indicator_facts.h"

#include <algorithm>

#include "base/text.h"
#include "extract/indicators.h"

namespace tripod::extract {
namespace {

constexpr std::size_t kMaxIndicators = 500;
constexpr int kListedUses = 3;

// Resources and the initial values of fields, where the app's own code reads them.
std::vector<LoadedString> loaded_strings(LoadedApp& app) {
  const program::Program& program = app.program();
  std::vector<LoadedString> loaded;
  for (const char* api :
       {"Landroid/content/Context;->getString(I", "Landroid/content/res/Resources;->getString(I"}) {
    for (const program::MethodId method : app.apis().methods(api)) {
      for (const program::Site site : program.sites(method)) {
        if (app.ownership().is_library(site.method)) continue;
        const auto call = flow::place_of(app.constants().bodies(), site);
        if (!call) continue;
        for (flow::Constant& value : app.constants().yielded_by(*call)) {
          if (value.is_exact())
            loaded.push_back({site.method, site.offset, std::move(value.value)});
        }
      }
    }
  }
  for (const program::Class& defined : program.classes()) {
    if (app.ownership().is_library(defined.type)) continue;
    const dex::DexFile& file = defined.dex->file;
    const auto values =
        dex::static_values(file, file.class_def(defined.def_index), defined.fields.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto sites = program.sites(program::FieldId{defined.fields[i].index});
      const auto read = std::ranges::find(sites, dex::Op::kStaticGet, &program::Site::op);
      if (values[i].kind != dex::EncodedValue::Kind::kString || read == sites.end()) continue;
      loaded.push_back(
          {read->method, read->offset,
           to_utf8(file.string(static_cast<std::uint32_t>(values[i].number)).substr(0, 2000))});
    }
  }
  return loaded;
}

}  // namespace

void add_indicators(LoadedApp& app, Citations& citations, pb::Bundle& bundle) {
  std::vector<IndicatorUse> uses =
      find_indicators(app.hierarchy(), app.decoded(), loaded_strings(app), app.notes(),
                      [&](program::MethodId method) { return app.may_matter(method); });
  std::ranges::stable_partition(
      uses, [&](const IndicatorUse& use) { return !app.ownership().is_library(use.method); });
  std::map<std::pair<std::string, std::string>, pb::Indicator> indicators;
  std::size_t unlisted = 0;
  for (const IndicatorUse& use : uses) {
    if (indicators.size() == kMaxIndicators && !indicators.contains({use.type, use.value})) {
      ++unlisted;
      continue;
    }
    pb::Indicator& indicator = indicators[{use.type, use.value}];
    if (indicator.uses().empty()) {
      indicator.set_type(use.type);
      indicator.set_value(use.value);
      indicator.set_library(app.ownership().is_library(use.method));
    }
    if (indicator.uses_size() < kListedUses)
      *indicator.add_uses() = citations.cite(use.method, use.offset);
  }
  if (unlisted > 0)
    app.notes().gap("limit", "indicators",
                    fmt::format("{} more uses than a Bundle lists", unlisted));
  for (auto& [key, indicator] : indicators) *bundle.add_indicators() = std::move(indicator);
}

}  // namespace tripod::extract
