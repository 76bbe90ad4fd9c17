#include "records/tallies.h"

#include <set>

#include "base/split.h"
#include "store/terms.h"
#include "verdict/judge.h"

namespace tripod::records {
namespace {

using pb::Digest;

constexpr int kExamples = 3;

template <class Tally>
void count_sample(Tally& tally, const pb::Report& report) {
  tally.set_samples(tally.samples() + 1);
  if (tally.examples_size() < kExamples) tally.add_examples(report.sample().sha256());
}

template <class Key, class Item>
std::vector<Item> take_values(std::map<Key, Item>& map) {
  std::vector<Item> values;
  values.reserve(map.size());
  for (auto& [key, value] : std::exchange(map, {})) values.push_back(std::move(value));
  return values;
}

}  // namespace

void Tallies::add_report(const pb::Report& report) {
  const pb::Verdict::Label label = report.verdict().label();
  if (label == pb::Verdict::benign) return;
  std::set<const void*> counted;
  for (const pb::Indicator& indicator : report.indicators()) {
    if (indicator.library()) continue;
    Digest::NewIndicator& tally = indicators_[store::indicator_term(indicator.value())];
    if (!counted.insert(&tally).second) continue;
    if (tally.samples() == 0) {
      tally.set_type(indicator.type());
      tally.set_value(indicator.value());
    }
    tally.set_label(std::max(tally.label(), label));
    count_sample(tally, report);
  }
  if (!verdict::is_alert(label)) return;
  for (const pb::Finding& finding : report.findings()) {
    if (finding.severity() <= pb::Finding::info) continue;
    const bool is_claim = verdict::is_claim(finding);
    const std::string rule(is_claim ? "explorer" : split_once(finding.proposed_by(), ":").second);
    Digest::Alert& tally = alerts_[rule];
    if (!counted.insert(&tally).second) continue;
    tally.set_rule(rule);
    tally.set_title(is_claim ? "Found by a model, and verified" : finding.title());
    tally.set_severity(std::max(tally.severity(), finding.severity()));
    count_sample(tally, report);
  }
  for (const pb::Technique& technique : report.techniques()) {
    Digest::TechniqueCount& tally = techniques_[technique.id()];
    *tally.mutable_technique() = technique;
    tally.set_samples(tally.samples() + 1);
  }
}

void Tallies::add_unknown(const pb::Report& report, const std::string& packer) {
  const auto& gaps = report.coverage().gaps();
  const auto gap = std::ranges::find_if(gaps, &pb::Gap::main_logic);
  const std::string kind = gap != gaps.end() ? gap->kind() : "analyst";
  const std::string reason = gap != gaps.end() ? gap->reason() : "an analyst has called it unknown";
  // Reasons that differ only in a count are one reason.
  std::string key = kind + ' ' + reason;
  std::erase_if(key, [](char c) { return c >= '0' && c <= '9'; });
  Digest::Unknowns& group = unknowns_[{key, packer}];
  if (group.sha256().empty()) group.set_reason(reason);
  group.set_kind(kind);
  group.set_packer(packer);
  group.add_sha256(report.sample().sha256());
}

void Tallies::add_failure(const std::string& cause, const std::string& sha256,
                          const std::string& name) {
  Digest::Failures& group = failures_[cause];
  group.set_cause(cause);
  group.set_count(group.count() + 1);
  if (group.count() > limit_) return;
  Digest::Failures::File& file = *group.add_files();
  file.set_sha256(sha256);
  file.set_name(name);
}

void Tallies::move_to(Digest& digest) {
  digest.set_total_new_indicators(indicators_.size());
  digest.set_total_failure_causes(failures_.size());
  move_ranked(
      take_values(alerts_), [](const auto& a) { return std::pair(a.severity(), a.samples()); },
      SIZE_MAX, *digest.mutable_alerts());
  move_ranked(
      take_values(techniques_), [](const auto& t) { return t.samples(); }, SIZE_MAX,
      *digest.mutable_techniques());
  move_ranked(
      take_values(unknowns_), [](const auto& u) { return u.sha256_size(); }, SIZE_MAX,
      *digest.mutable_unknowns());
  move_ranked(
      take_values(failures_), [](const auto& f) { return f.count(); }, limit_,
      *digest.mutable_failures());
  std::vector<Digest::NewIndicator> indicators = take_values(indicators_);
  std::ranges::sort(indicators, {}, [](const auto& i) { return std::tie(i.type(), i.value()); });
  move_ranked(
      std::move(indicators), [](const auto& i) { return std::pair(i.label(), i.samples()); },
      limit_, *digest.mutable_new_indicators());
}

}  // namespace tripod::records
