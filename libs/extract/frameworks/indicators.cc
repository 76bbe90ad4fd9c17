#include <algorithm>

#include "extract/frameworks/frameworks.h"
#include "extract/frameworks/references.h"
#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

constexpr int kListedUses = 3;

// A longer string is searched in pieces, which bounds the memory for what it holds.
constexpr std::size_t kPieceBytes = 1 << 20;
// Far more hosts than can be listed. Those after them are only counted.
constexpr std::size_t kMaxRankedHosts = 20'000;

// Each is rationed apart, so that neither boilerplate nor a list of domains crowds out a URL, nor
// URLs a token. The last two are listed as a library's.
enum class Rank : std::uint8_t { kSecret, kOwn, kBareHost, kReference, kBoilerplate };
constexpr std::array<std::size_t, 5> kMost = {100, 400, 100, 300, 100};

// The name of a file is no reason to lower a rank: a framework's own scripts hold no other URLs
// than its boilerplate, and anyone can add to them.
Rank rank_of(const Mention& mention, std::string_view text, const pb::FrameworkProfile& profile,
             const scripts::Part& part) {
  if (!mention.host && mention.type != "phone") return Rank::kSecret;
  if (is_boilerplate(mention, profile.boilerplate()) ||
      is_boilerplate(mention, framework_profiles().boilerplate()))
    return Rank::kBoilerplate;
  if (part.library || is_reference(mention, text)) return Rank::kReference;
  return mention.type == "url" ? Rank::kOwn : Rank::kBareHost;
}

// Whether it is an indicator, though nothing shows what the script does with it.
bool stands_alone(const Mention& mention, std::string_view text) {
  using Condition = Mention::Condition;
  if (mention.condition == Condition::kConnected || mention.condition == Condition::kDialled)
    return false;
  if (text.starts_with("//")) text.remove_prefix(2);
  // In the midst of a script's text, a dotted word is nearly always an expression.
  return !mention.type.empty() || (mention.host && text.starts_with(mention.host->name));
}

class Collector {
 public:
  explicit Collector(pb::Bundle& bundle) {
    for (pb::Indicator& indicator : *bundle.mutable_indicators())
      found_[{indicator.type(), indicator.value()}] = std::move(indicator);
  }

  void scan(const pb::FrameworkProfile& profile, const ScriptFile& file,
            const scripts::Literal& literal) {
    const scripts::Part& part = file.script->parts()[literal.uses()[0].part];
    for (std::string_view rest = literal.text; !rest.empty();) {
      std::string_view text = rest.substr(0, kPieceBytes);
      if (text.size() < rest.size()) text = text.substr(0, text.find_last_of(" \n\"',;|"));
      rest.remove_prefix(std::min(text.size() + 1, rest.size()));
      for (const Mention& mention : find_mentions(text)) {
        if (!stands_alone(mention, text)) continue;
        if (mention.host && ++hosts_ > kMaxRankedHosts) {
          ++unlisted_;
        } else {
          add(mention, {file, literal, rank_of(mention, text, profile, part)});
        }
      }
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

  void add(const Mention& mention, const Use& use) {
    const bool is_bare = mention.type.empty();
    if (!is_bare) add(std::string(mention.type), mention.value, use);
    if (!mention.host || !mention.host->is_public()) return;
    add(mention.host->kind == Host::Kind::kDomain ? "domain" : "ip", mention.host->name, use);
    if (is_bare && mention.host->port != 0) add("endpoint", mention.host->endpoint(), use);
  }

  void add(const std::string& type, const std::string& value, const Use& use) {
    const bool is_library = use.rank >= Rank::kReference;
    const auto rank = static_cast<std::size_t>(use.rank);
    if (!found_.contains({type, value}) && counts_[rank]++ >= kMost[rank]) {
      unlisted_ += use.rank == Rank::kBoilerplate ? 0 : 1;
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
  std::array<std::size_t, kMost.size()> counts_ = {};
  std::size_t hosts_ = 0;
  std::size_t unlisted_ = 0;
};

}  // namespace

void add_script_indicators(LoadedApp& app, pb::Bundle& bundle) {
  Collector collector(bundle);
  for (const Framework& framework : app.frameworks().found) {
    for (const ScriptFile& file : framework.scripts) {
      for (const scripts::Literal& literal : file.script->literals()) {
        if (literal.may_be_data()) collector.scan(*framework.profile, file, literal);
      }
    }
  }
  std::move(collector).finish(app.notes(), bundle);
}

}  // namespace tripod::extract
