#include "rules/rule_set.h"

#include "base/native_sample.h"
#include "base/text.h"
#include "base/yaml.h"
#include "rules/facts.h"
#include "rules/matcher.h"
#include "rules/yaml_files.h"
#include "rules/yara.h"

namespace tripod::embedded {
std::string_view built_in_rules();
}

namespace tripod::rules {
namespace {

// Once a finding cites this much, each further child is cited just once: an allowance must still
// know whose code matched.
constexpr int kEnoughEvidence = 24;

pb::Finding finding_of(const pb::Rule& rule) {
  pb::Finding finding;
  finding.set_title(rule.title());
  finding.set_summary(rule.summary());
  finding.set_severity(rule.severity());
  finding.set_behaviour(rule.behaviour());
  finding.set_category(rule.category());
  finding.set_proposed_by("rule:" + rule.id());
  finding.set_benign_uses(rule.benign_uses());
  for (const std::string& id : rule.attack()) finding.add_techniques()->set_id(id);
  return finding;
}

void expand_groups(pb::Condition& condition, const Catalogue& catalogue) {
  if (condition.has_uses())
    catalogue.expand_groups(*condition.mutable_uses()->mutable_capability());
  if (condition.has_flow()) {
    catalogue.expand_groups(*condition.mutable_flow()->mutable_from());
    catalogue.expand_groups(*condition.mutable_flow()->mutable_to());
  }
  if (condition.has_not_()) expand_groups(*condition.mutable_not_(), catalogue);
  for (pb::Condition& part : *condition.mutable_all()) expand_groups(part, catalogue);
  for (pb::Condition& part : *condition.mutable_any()) expand_groups(part, catalogue);
}

// Rules in a folder that has no rules/ or yara/ for them would be passed over in silence.
Result<> check_layout(const std::filesystem::path& overrides) {
  for (const auto& path : TRIPOD_TRY(files_under(overrides, {".yaml", ".yml", ".yar", ".yara"}))) {
    const bool is_yara = path.extension().native().starts_with(".yar");
    const char* place = is_yara ? "yara" : "rules";
    if (std::error_code absent; std::filesystem::exists(overrides / place, absent)) continue;
    if (pb::Rule rule; is_yara || (read_yaml_file(path, rule) && rule.has_match())) {
      return fail(
          "{}: scans use this rule only from {}/ in the folder that 'overrides' names; move it "
          "there, or name the folder above",
          path.native(), place);
    }
  }
  return {};
}

}  // namespace

Result<RuleSet> RuleSet::load(const std::filesystem::path& overrides, Catalogue catalogue,
                              const IsTechnique& is_technique) {
  TRIPOD_TRY(check_layout(overrides));
  std::vector<Error> mistakes;
  auto set = read(overrides.empty() ? overrides : overrides / "rules", std::move(catalogue),
                  is_technique, mistakes);
  if (!mistakes.empty()) return tl::unexpected(mistakes[0]);
  return set;
}

Result<RuleSet> RuleSet::read(const std::filesystem::path& folder, Catalogue catalogue,
                              const IsTechnique& is_technique, std::vector<Error>& mistakes) {
  RuleSet set;
  set.catalogue_ = std::move(catalogue);
  pb::Rules built_in;
  const std::string_view packed = embedded::built_in_rules();
  built_in.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  for (pb::Rule& rule : *built_in.mutable_rules()) set.rules_[rule.id()].Swap(&rule);

  for (const auto& path : TRIPOD_TRY(yaml_files(folder, ""))) {
    if (const Result<> added = set.add_file(folder, path); !added)
      mistakes.push_back(added.error());
  }
  const Names names{set.catalogue_, set.rules_, is_technique};
  for (auto& [id, rule] : set.rules_) {
    const Source source = set.files_.contains(id) ? Source::kFile : Source::kBuiltIn;
    if (const Result<> clean = lint(rule, names, source); !clean) {
      const std::string place =
          source == Source::kFile ? set.files_[id].native() : "built-in rule " + id;
      mistakes.push_back({place + ": " + clean.error().message});
    }
    if (rule.has_match()) expand_groups(*rule.mutable_match(), set.catalogue_);
  }
  return set;
}

Result<> RuleSet::add_file(const std::filesystem::path& folder, const std::filesystem::path& path) {
  pb::Rule rule;
  TRIPOD_TRY(read_yaml_file(path, rule));
  if (rule.id().empty()) {
    rule.set_id(to_utf8(path.lexically_relative(folder).replace_extension().native()));
  }
  if (rule.disabled() && !rule.has_match() && !rules_.contains(rule.id())) {
    return fail("{}: there is no built-in rule '{}' to disable", path.native(),
                printable(rule.id()));
  }
  if (const auto [first, added] = files_.emplace(rule.id(), path); !added) {
    return fail("{}: the id '{}' is already used by {}", path.native(), printable(rule.id()),
                first->second.native());
  }
  rules_[rule.id()] = rule;
  return {};
}

std::vector<pb::Finding> RuleSet::match(const pb::Bundle& bundle) const {
  std::map<std::string_view, pb::Finding> by_id;
  for (const pb::Bundle* part : with_children(bundle)) {
    Matcher matcher(*part, rules_, patterns_, catalogue_);
    for (const auto& [id, rule] : rules_) {
      if (rule.native() != is_native(part->sample())) continue;
      const Match& match = matcher.match(rule);
      if (!match) continue;
      pb::Finding& finding = by_id.try_emplace(id, finding_of(rule)).first->second;
      const bool enough = finding.evidence_size() >= kEnoughEvidence;
      for (const pb::Evidence& evidence : *match) {
        *finding.add_evidence() = evidence;
        finding.mutable_evidence()->rbegin()->set_origin(part->origin());
        if (enough) break;
      }
    }
  }
  std::vector<pb::Finding> findings;
  findings.reserve(by_id.size());
  for (auto& [id, finding] : by_id) findings.push_back(std::move(finding));
  std::ranges::move(yara_findings(bundle), std::back_inserter(findings));
  return findings;
}

}  // namespace tripod::rules
