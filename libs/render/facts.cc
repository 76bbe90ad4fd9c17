#include "render/facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace tripod::render {
namespace {

std::string opinions(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  const auto opinion = [&](const std::string& path, pb::Verdict::Label label) -> std::string {
    if (label == pb::Verdict::no_label) return "";
    return fmt::format("{}: {}{}", path, pb::Verdict::Label_Name(label),
                       decider(report) == path ? " (decides)" : "");
  };
  const bool silent_model = report.analysis() == pb::Report::model_reviewed &&
                            verdict.model_label() == pb::Verdict::no_label;
  return join({opinion("rules", verdict.rules_label()), opinion("policy", verdict.policy_label()),
               silent_model ? "model: no label" : opinion("model", verdict.model_label())},
              "; ");
}

bool cites(const pb::Evidence& evidence, const pb::Indicator& indicator) {
  if (evidence.origin() != indicator.origin()) return false;
  const auto used_in = [&](const auto& place) {
    return std::ranges::count(indicator.uses(), place.method(), &pb::CodePoint::method) > 0 ||
           place.code().find('"' + indicator.value() + '"') != std::string::npos;
  };
  return used_in(evidence) || std::ranges::any_of(evidence.steps(), used_in);
}

}  // namespace

const pb::Verdict& own_verdict(const pb::Report& report) {
  const pb::CaseRecord& record = report.case_record();
  return record.has_overruled() ? record.overruled() : report.verdict();
}

std::string app_name(const pb::Report& report) {
  for (const std::string& name :
       {report.app().label(), report.app().package(), file_name(report)}) {
    if (!name.empty()) return shorten(name, kMaxNameBytes);
  }
  return short_hash(report.sample().sha256());
}

std::string file_name(const pb::Report& report) {
  if (report.sightings().empty()) return "";
  const std::string& path = report.sightings().rbegin()->name();
  return path.substr(path.rfind('/') + 1);
}

std::string headline(const pb::Report& report) {
  const std::string title = app_title(report.app());
  return fmt::format("{}{}: {}", pb::Verdict::Label_Name(report.verdict().label()),
                     around(" (", report.verdict().category(), ")"),
                     title.empty() ? app_name(report) : title);
}

std::string summary_of(const pb::Report& report) {
  if (report.summary() == report.verdict().reason()) return "";
  return around(report.case_record().has_verdict() ? "Tripod's own view: " : "", report.summary());
}

std::string unread_leads(const pb::Report& report, bool with_titles) {
  const pb::Coverage& coverage = report.coverage();
  if (report.analysis() != pb::Report::model_reviewed || coverage.unread_leads().empty()) return "";
  return fmt::format("No model looked at {} of {}{}", coverage.unread_leads_size(),
                     count(coverage.leads(), "lead"),
                     with_titles ? ": " + join(coverage.unread_leads(), "; ") : "");
}

std::string who_judged(const pb::Report& report) {
  if (report.analysis() == pb::Report::provisional) {
    return "Provisional: rules only, until a model has reviewed it";
  }
  if (report.analysis() == pb::Report::not_reviewed) {
    return "Not reviewed: rules only, since the daily cap was spent. 'tripod retry' completes it";
  }
  if (report.analysis() != pb::Report::model_reviewed) return "Rules only: no model took part";
  const pb::Usage& usage = report.usage();
  return fmt::format(
      "Rules and a model{}: {}", around(" (", report.versions().model(), ")"),
      join({count(usage.model_calls(), "call"),
            count(std::uint64_t{usage.prompt_tokens()} + usage.completion_tokens(), "token"),
            usage.has_cost() ? cost(usage.cost()) : "",
            usage.replayed_calls() > 0 ? count(usage.replayed_calls(), "recorded call") + " reused"
                                       : ""}));
}

std::string decider(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  const pb::Verdict::Label model = verdict.model_label();
  const bool agree = verdict.rules_label() == verdict.policy_label() &&
                     (model == pb::Verdict::no_label || model == verdict.rules_label());
  if (agree || report.case_record().has_verdict()) return "";
  if (verdict.decider() != pb::Verdict::model) return pb::Verdict::Path_Name(verdict.decider());
  // A guard may have set the model's aside, and then the reason says so.
  if (verdict.label() == model) return "model";
  return verdict.label() == verdict.rules_label() ? "rules" : "";
}

std::string thresholds(const pb::Verdict& verdict) {
  if (verdict.suspicious_at() == 0) return "";
  return fmt::format("suspicious from {}, malicious from {}", verdict.suspicious_at(),
                     verdict.malicious_at());
}

std::string ruling(const pb::Report& report) {
  if (!report.case_record().has_verdict()) return "";
  const pb::CaseRecord::Ruling& ruled = report.case_record().verdict();
  return fmt::format("{}: Tripod said {}", join({ruled.author(), minute(ruled.time())}),
                     pb::Verdict::Label_Name(own_verdict(report).label()));
}

Facts verdict_facts(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  return {{"Analyst", ruling(report)},
          {"Analysis", who_judged(report)},
          {"Opinions", opinions(report)},
          {"Score", around(fmt::format("{} (", verdict.score()), thresholds(verdict), ")")},
          {"Tags", join(report.case_record().tags())}};
}

Facts sample_facts(const pb::Report& report) {
  const pb::Sample& sample = report.sample();
  const auto& sightings = report.sightings();
  std::vector<std::string> file = {pb::Sample::Format_Name(sample.format()),
                                   file_size(sample.size())};
  if (!sightings.empty()) {
    const pb::Sighting& last = *sightings.rbegin();
    file.insert(file.begin(), last.name() + around(" in ", last.feed()));
  }
  if (sightings.size() > 1) file.push_back("seen " + count(sightings.size(), "time"));
  const pb::Versions& versions = report.versions();
  const pb::Coverage& coverage = report.coverage();
  return {
      {"File", join(file)},
      {"SHA-256", sample.sha256(), true},
      {"Bundle", report.bundle_sha256(), true},
      {"Versions",
       join({is_binary(sample) ? "" : around("ATT&CK Mobile ", versions.attack()),
             around("rules ", versions.rules()), around("policy ", versions.policy()),
             report.revision() > 1 ? fmt::format("revision {}", report.revision()) : ""})},
      {"Code", is_binary(sample)
                   ? (report.binaries().empty() ? "" : contents(report.binaries(0)))
                   : fmt::format("{} in {}; {} from {}", count(coverage.code().methods(), "method"),
                                 count(coverage.code().classes(), "class", "classes"),
                                 count(coverage.reachable_methods(), "reachable", "reachable"),
                                 count(coverage.entry_points(), "entry point"))}};
}

std::string permissions(const pb::App& app) {
  constexpr std::string_view kUsual = "android.permission.";
  std::vector<std::string> names;
  for (const std::string_view name : app.permissions()) {
    names.emplace_back(name.starts_with(kUsual) ? name.substr(kUsual.size()) : name);
  }
  return join(names);
}

std::string share(const pb::Finding& finding, std::uint32_t score) {
  if (finding.weight() == 0) return "";
  std::string text = fmt::format("{} of {}", finding.points(), count(score, "point"));
  if (finding.points() == finding.weight()) return text;
  return fmt::format("{}, though it weighs {}", text, finding.weight());
}

std::string describe(const pb::Review& review) {
  const char* verb = review.decision() == pb::Review::accept   ? "accepted"
                     : review.decision() == pb::Review::revise ? "sent back"
                     : review.decision() == pb::Review::reject ? "rejected"
                                                               : "left undecided";
  return fmt::format("{} by {}", verb, review.by());
}

std::string describe(const pb::Technique& technique) {
  return join({technique.id(), technique.name()}, " ");
}

std::string techniques_of(const pb::Finding& finding) {
  std::vector<std::string> names;
  for (const pb::Technique& technique : finding.techniques()) names.push_back(describe(technique));
  if (names.empty()) return {};
  return join(names) + around(" (", attack_version(finding.techniques(0)), ")");
}

Facts provenance(const pb::Finding& finding) {
  Facts facts = {{"Asked", finding.question()},
                 {"Proposed by", finding.proposed_by()},
                 {"Playbooks", join(finding.playbooks())}};
  for (const pb::Review& review : finding.reviews()) {
    // The verifier accepts every finding for the same reason.
    const bool routine = review.by() == "verifier" && review.decision() == pb::Review::accept;
    facts.push_back({"Review", describe(review) + (routine ? "" : around(": ", review.reason()))});
  }
  return facts;
}

Facts finding_facts(const pb::Finding& finding, std::uint32_t score) {
  Facts facts = provenance(finding);
  facts.insert(facts.begin(),
               {{"Behaviour", finding.behaviour()}, {"Score", share(finding, score)}});
  facts.push_back({"Techniques", techniques_of(finding)});
  facts.push_back({"Honest uses", finding.benign_uses()});
  return facts;
}

Facts allowance_facts(const pb::Allowance& allowance) {
  return {{"Allowance", allowance.id() + ": " + scope(allowance)}, {"Reason", allowance.reason()}};
}

std::vector<Attributed> attributed_techniques(const pb::Report& report) {
  if (!alerts(report.verdict().label())) return {};
  std::map<std::string_view, Attributed> by_id;
  for (int index = 0; index < report.findings_size(); ++index) {
    for (const pb::Technique& technique : report.findings(index).techniques()) {
      by_id.try_emplace(technique.id(), Attributed{&technique})
          .first->second.findings.push_back(index);
    }
  }
  std::vector<Attributed> attributed;
  attributed.reserve(by_id.size());
  for (auto& [id, entry] : by_id) attributed.push_back(std::move(entry));
  return attributed;
}

const pb::Finding* finding_that_uses(const pb::Report& report, const pb::Indicator& indicator) {
  if (!alerts(report.verdict().label()) || indicator.library()) return nullptr;
  for (const pb::Finding& finding : report.findings()) {
    if (finding.severity() <= pb::Finding::info) continue;
    for (const pb::Evidence& evidence : finding.evidence()) {
      if (cites(evidence, indicator)) return &finding;
    }
  }
  return nullptr;
}

}  // namespace tripod::render
