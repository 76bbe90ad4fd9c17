#include <algorithm>

#include "binary/facts.h"
#include "extract/indicators/mentions.h"

namespace tripod::binary {
namespace {

using Condition = extract::Mention::Condition;

constexpr std::size_t kMaxIndicators = 200;
constexpr int kListedUses = 3;
constexpr std::size_t kMaxCallers = 8;

class Collector {
 public:
  explicit Collector(Citations& citations) : citations_(citations) {}

  // A dotted word is as likely a file or a symbol, so it counts only `near_network` code.
  void scan(const native::Text& text, std::span<const Point> uses, bool near_network) {
    for (const extract::Mention& mention : extract::find_mentions(text.value)) {
      const bool is_bare = mention.type.empty();
      if (mention.condition > Condition::kNotOnlyNamed || (is_bare && !near_network)) continue;
      if (!is_bare) add(mention.type, mention.value, text, uses);
      if (!mention.host || !mention.host->is_public()) continue;
      const bool is_domain = mention.host->kind == extract::Host::Kind::kDomain;
      add(is_domain ? "domain" : "ip", mention.host->name, text, uses);
      if (is_bare && mention.host->port != 0) add("endpoint", mention.host->endpoint(), text, uses);
    }
  }

  std::vector<pb::Indicator> finish() && {
    std::vector<pb::Indicator> all;
    all.reserve(found_.size());
    for (auto& [key, indicator] : found_) all.push_back(std::move(indicator));
    return all;
  }

 private:
  void add(std::string_view type, const std::string& value, const native::Text& text,
           std::span<const Point> uses) {
    if (found_.size() == kMaxIndicators) return;
    const auto [entry, is_new] = found_.try_emplace({type, value});
    if (!is_new) return;
    pb::Indicator& indicator = entry->second;
    indicator.set_type(std::string(type));
    indicator.set_value(value);
    for (const Point use : uses.first(std::min<std::size_t>(uses.size(), kListedUses)))
      (*indicator.add_uses() = citations_.locate(use)).set_code(quoted(text.value));
    if (uses.empty()) *indicator.add_uses() = citations_.cite(text);
  }

  Citations& citations_;
  std::map<std::pair<std::string_view, std::string>, pb::Indicator> found_;
};

}  // namespace

std::vector<pb::Indicator> find_indicators(LoadedBinary& binary, Citations& citations,
                                           std::span<const FunctionId> networking) {
  const native::Image& image = binary.image();
  std::set<FunctionId> functions(networking.begin(), networking.end());
  for (const FunctionId function : networking) {
    const auto calls = binary.graph().calls_to(function);
    for (const auto& call : std::span(calls).first(std::min(calls.size(), kMaxCallers)))
      functions.insert(call.from);
  }
  Collector collector(citations);
  for (const FunctionId function : functions) {
    for (const native::Reference& reference : binary.code().references(function)) {
      if (reference.kind != native::Reference::Kind::kData) continue;
      const auto text =
          native::text_at(image, image.pointer_at(reference.to).value_or(reference.to));
      if (text) collector.scan(*text, std::array{Point{function, reference.from}}, true);
    }
  }
  for (const TellingText& telling : binary.texts())
    collector.scan(telling.text, telling.uses, false);
  return std::move(collector).finish();
}

}  // namespace tripod::binary
