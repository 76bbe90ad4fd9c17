#include <algorithm>

#include "base/split.h"
#include "extract/frameworks/frameworks.h"
#include "extract/indicators/mentions.h"
#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

constexpr int kListedUses = 3;

// Each is rationed apart, so that neither boilerplate nor a list of domains crowds out a URL.
enum class Rank : std::uint8_t { kOwn, kBareHost, kLibrary };
constexpr std::array<std::size_t, 3> kMost = {400, 100, 100};

bool is_boilerplate(const Mention& mention, const auto& known) {
  if (!mention.host) return false;
  const std::string& host = mention.host->name;
  const std::string_view place = split_once(mention.value, "://").second;
  return std::ranges::any_of(known, [&](const std::string& start) {
    if (contains(start, "/")) return place.starts_with(start) && !contains(place, "/../");
    return host == start || (host.ends_with(start) && host[host.size() - start.size() - 1] == '.');
  });
}

class Collector {
 public:
  explicit Collector(pb::Bundle& bundle) {
    for (pb::Indicator& indicator : *bundle.mutable_indicators())
      found_[{indicator.type(), indicator.value()}] = std::move(indicator);
  }

  void scan(const pb::FrameworkProfile& profile, const ScriptFile& file,
            const scripts::Literal& literal) {
    for (const Mention& mention : find_mentions(literal.text)) {
      const bool is_bare = mention.type.empty();
      // In the midst of a script's text, a dotted word is nearly always an expression.
      const bool is_whole =
          !is_bare || (mention.host && literal.text.starts_with(mention.host->name));
      if (mention.condition > Mention::Condition::kNotOnlyNamed || !is_whole) continue;
      const bool is_library = file.is_library(literal.uses()[0]) ||
                              is_boilerplate(mention, profile.boilerplate()) ||
                              is_boilerplate(mention, framework_profiles().boilerplate());
      const Use use{file, literal,
                    is_library ? Rank::kLibrary
                    : is_bare  ? Rank::kBareHost
                               : Rank::kOwn};
      if (!is_bare) add(std::string(mention.type), mention.value, use);
      if (!mention.host || !mention.host->is_public()) continue;
      add(mention.host->kind == Host::Kind::kDomain ? "domain" : "ip", mention.host->name, use);
      if (is_bare && mention.host->port != 0) add("endpoint", mention.host->endpoint(), use);
    }
  }

  void finish(Notes& notes, pb::Bundle& bundle) && {
    if (unlisted_ > 0)
      notes.gap("limit", "indicators",
                fmt::format("scripts hold {} more than a Bundle lists", unlisted_));
    bundle.clear_indicators();
    for (auto& [key, indicator] : found_) *bundle.add_indicators() = std::move(indicator);
  }

 private:
  struct Use {
    const ScriptFile& file;
    const scripts::Literal& literal;
    Rank rank;
  };

  void add(const std::string& type, const std::string& value, const Use& use) {
    const bool is_library = use.rank == Rank::kLibrary;
    const auto rank = static_cast<std::size_t>(use.rank);
    if (!found_.contains({type, value}) && counts_[rank]++ >= kMost[rank]) {
      unlisted_ += is_library ? 0 : 1;
      return;
    }
    pb::Indicator& indicator = found_[{type, value}];
    if (indicator.library() && !is_library) indicator.clear_uses();
    if (indicator.uses().empty()) indicator.set_library(is_library);
    indicator.set_type(type);
    indicator.set_value(value);
    for (const scripts::Place place : use.literal.uses()) {
      if (indicator.uses_size() < kListedUses && indicator.library() == is_library)
        *indicator.add_uses() = use.file.cite(use.literal, place);
    }
  }

  std::map<std::pair<std::string, std::string>, pb::Indicator> found_;
  std::array<std::size_t, 3> counts_ = {};
  std::size_t unlisted_ = 0;
};

}  // namespace

void add_script_indicators(LoadedApp& app, pb::Bundle& bundle) {
  Collector collector(bundle);
  for (const Framework& framework : app.frameworks().found) {
    for (const ScriptFile& file : framework.scripts) {
      for (const scripts::Literal& literal : file.script->literals()) {
        if (literal.role == scripts::Role::kValue)
          collector.scan(*framework.profile, file, literal);
      }
    }
  }
  std::move(collector).finish(app.notes(), bundle);
}

}  // namespace tripod::extract
