#include "render/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "render/words.h"

namespace tripod::render {
namespace {

constexpr std::size_t kFindingIndent = 5;
// How much of each list a short report shows.
constexpr std::size_t kBriefItems = 5;

Ink ink(pb::Verdict::Label label) {
  if (label == pb::Verdict::malicious) return Ink::kRed;
  return label == pb::Verdict::benign ? Ink::kGreen : Ink::kYellow;
}

Ink ink(pb::Finding::Severity severity) {
  if (severity == pb::Finding::malicious) return Ink::kRed;
  return severity == pb::Finding::suspicious ? Ink::kYellow : Ink::kDim;
}

std::string upper(std::string word) {
  for (char& c : word) c = static_cast<char>(std::toupper(c));
  return word;
}

std::string who_judged(const pb::Report& report) {
  if (report.analysis() == pb::Report::provisional) {
    return "Provisional: rules only, until a model has reviewed it";
  }
  if (report.analysis() != pb::Report::model_reviewed) return "Rules only: no model took part";
  const pb::Usage& usage = report.usage();
  return fmt::format(
      "Rules and a model{}: {}, {}", around(" (", report.versions().model(), ")"),
      count(usage.model_calls(), "call"),
      count(std::uint64_t{usage.prompt_tokens()} + usage.completion_tokens(), "token"));
}

std::string opinions(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  const auto opinion = [](std::string_view path, pb::Verdict::Label label) {
    return label == pb::Verdict::no_label ? "" : std::string(path) + pb::Verdict::Label_Name(label);
  };
  const bool silent_model = report.analysis() == pb::Report::model_reviewed &&
                            verdict.model_label() == pb::Verdict::no_label;
  return join(
      {opinion("rules: ", verdict.rules_label()), opinion("policy: ", verdict.policy_label()),
       silent_model ? "model: no label" : opinion("model: ", verdict.model_label())},
      "; ");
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

std::string attack_version(const List<pb::Technique>& techniques) {
  return "ATT&CK Mobile" + around(" ", techniques.at(0).attack_version());
}

class ReportWriter {
 public:
  ReportWriter(const pb::Report& report, const Style& style)
      : report_(report),
        page_(style, Page::Urls::kDefanged),
        complete_(style.verbose || report.verdict().label() >= pb::Verdict::suspicious) {}

  std::string write() {
    verdict();
    identity();
    if (!report_.summary().empty() && report_.summary() != report_.verdict().reason()) {
      page_.section("Summary");
      page_.tab(2).wrap(report_.summary()).end();
    }
    silenced();
    findings();
    techniques();
    if (!report_.capabilities().empty()) {
      page_.section("Capabilities");
      page_.tab(2).wrap(join(report_.capabilities(), "; ")).end();
    }
    indicators();
    put_signers(page_, report_.signers());
    put_anomalies(page_, report_.anomalies());
    children();
    unread();
    rejected();
    return page_.take();
  }

 private:
  void verdict() {
    const pb::Verdict& verdict = report_.verdict();
    page_.put(upper(pb::Verdict::Label_Name(verdict.label())), ink(verdict.label()));
    page_.put(around(" (", verdict.category(), ")"), Ink::kBold);
    page_.put(around("  ", app_title(report_.app())), Ink::kBold).end();
    if (!verdict.reason().empty()) page_.tab(2).wrap(verdict.reason()).end();
    page_.end();
  }

  void identity() {
    const pb::Sample& sample = report_.sample();
    const auto& sightings = report_.sightings();
    page_.field(2, "Analysis", who_judged(report_));
    page_.field(2, "Opinions", opinions(report_));
    if (const pb::Verdict& verdict = report_.verdict(); verdict.suspicious_at() > 0) {
      page_.field(2, "Score",
                  fmt::format("{} (suspicious from {}, malicious from {})", verdict.score(),
                              verdict.suspicious_at(), verdict.malicious_at()));
    }
    std::vector<std::string> file = {pb::Sample::Format_Name(sample.format()),
                                     file_size(sample.size())};
    if (!sightings.empty()) {
      const pb::Sighting& last = *sightings.rbegin();
      file.insert(file.begin(), last.name() + around(" in ", last.feed()));
    }
    if (sightings.size() > 1) file.push_back("seen " + count(sightings.size(), "time"));
    page_.field(2, "File", join(file));
    page_.field(2, "SHA-256", sample.sha256());
    page_.field(2, "Bundle", report_.bundle_sha256());
    const pb::Versions& versions = report_.versions();
    page_.field(
        2, "Versions",
        join({around("ATT&CK Mobile ", versions.attack()), around("rules ", versions.rules()),
              around("policy ", versions.policy()),
              report_.revision() > 1 ? fmt::format("revision {}", report_.revision()) : ""}));
    const pb::Coverage& coverage = report_.coverage();
    page_.field(2, "Code",
                fmt::format("{} in {}; {} from {}", count(coverage.code().methods(), "method"),
                            count(coverage.code().classes(), "class", "classes"),
                            count(coverage.reachable_methods(), "reachable", "reachable"),
                            count(coverage.entry_points(), "entry point")));
    if (!complete_) return;
    std::vector<std::string> permissions;
    for (std::string_view name : report_.app().permissions()) {
      constexpr std::string_view kUsual = "android.permission.";
      permissions.emplace_back(name.starts_with(kUsual) ? name.substr(kUsual.size()) : name);
    }
    page_.field(2, "Permissions", join(permissions));
  }

  void findings() {
    if (!report_.findings().empty()) page_.section("Findings");
    for (int number = 1; const pb::Finding& finding : report_.findings()) {
      const bool in_full = complete_ || finding.severity() > pb::Finding::info;
      if (number > 1 && in_full) page_.end();
      page_.put(fmt::format("{:>3}.", number++)).tab(kFindingIndent);
      page_.put(pb::Finding::Severity_Name(finding.severity()), ink(finding.severity()));
      page_.put(finding.disputed() ? ", disputed  " : "  ");
      page_.wrap(finding.title(), Ink::kBold).end();
      in_full ? full_finding(finding) : brief_finding(finding);
    }
  }

  void silenced() {
    if (!report_.silenced().empty()) page_.section("Silenced (they count for nothing)");
    for (const pb::Silenced& entry : report_.silenced()) {
      const pb::Finding& finding = entry.finding();
      page_.tab(3).put("- " + pb::Finding::Severity_Name(finding.severity()) + "  ");
      page_.wrap(finding.title(), Ink::kBold).end();
      page_.field(kFindingIndent, "Allowance",
                  entry.allowance().id() + ": " + scope(entry.allowance()));
      page_.field(kFindingIndent, "Reason", entry.allowance().reason());
      complete_ ? full_finding(finding) : brief_finding(finding);
    }
  }

  void full_finding(const pb::Finding& finding) {
    if (!finding.summary().empty()) page_.tab(kFindingIndent).wrap(finding.summary()).end();
    page_.field(kFindingIndent, "Behaviour", finding.behaviour());
    page_.field(kFindingIndent, "Score", share(finding, report_.verdict().score()));
    provenance(finding);
    // Citations often share their heading and their route, which are then printed once.
    std::string last_heading;
    std::string last_route;
    for (const pb::Evidence& evidence : finding.evidence()) {
      const std::string heading =
          join({pb::Evidence::Grade_Name(evidence.grade()), evidence.capability()}, ": ") +
          around(", inside ", evidence.origin());
      const std::string route = evidence.route().SerializeAsString();
      const bool same_route = std::exchange(last_route, route) == route;
      if (std::exchange(last_heading, heading) != heading || !same_route) {
        const bool refer_back = same_route && evidence.has_route();
        page_.field(kFindingIndent, "Evidence", heading + (refer_back ? ", by the same path" : ""));
      }
      if (!same_route) put_route(page_, kFindingIndent + 2, evidence.route());
      citation(evidence, kFindingIndent + 2, true);
    }
    finding_techniques(finding);
    page_.field(kFindingIndent, "Honest uses", finding.benign_uses());
  }

  void brief_finding(const pb::Finding& finding) {
    std::vector<std::string> hands = {finding.proposed_by()};
    if (!finding.reviews().empty()) hands.push_back(describe(*finding.reviews().rbegin()));
    page_.field(kFindingIndent, "Score", share(finding, report_.verdict().score()));
    page_.field(kFindingIndent, "Proposed by", join(hands));
    if (!finding.evidence().empty()) {
      page_.field(kFindingIndent, "Inside", finding.evidence(0).origin());
      citation(finding.evidence(0), kFindingIndent, false);
    }
    if (!finding.techniques().empty()) finding_techniques(finding);
  }

  void provenance(const pb::Finding& finding) {
    page_.field(kFindingIndent, "Proposed by", finding.proposed_by());
    for (const pb::Review& review : finding.reviews()) {
      // The verifier accepts every finding for the same reason.
      const bool routine = review.by() == "verifier" && review.decision() == pb::Review::accept;
      page_.field(kFindingIndent, "Review",
                  describe(review) + (routine ? "" : around(": ", review.reason())));
    }
  }

  void citation(const pb::Evidence& evidence, std::size_t indent, bool with_steps) {
    page_.field(indent, "Manifest", evidence.manifest());
    page_.field(indent, "File", evidence.file());
    if (evidence.method().empty()) {
      if (evidence.code() != evidence.manifest()) page_.field(indent, "", evidence.code());
      return;
    }
    pb::CodePoint cited;
    cited.set_method(evidence.method());
    cited.set_offset(evidence.offset());
    cited.set_api(evidence.api());
    cited.set_code(evidence.code());
    std::vector<const pb::CodePoint*> points;
    if (with_steps) points.assign(evidence.steps().pointer_begin(), evidence.steps().pointer_end());
    points.push_back(&cited);
    put_flow(page_.label(indent, points.size() > 1 ? "Flow" : "Code"), points);
  }

  void finding_techniques(const pb::Finding& finding) {
    std::vector<std::string> names;
    for (const pb::Technique& technique : finding.techniques())
      names.push_back(describe(technique));
    page_.field(kFindingIndent, "Techniques",
                names.empty()
                    ? "none"
                    : join(names) + around(" (", attack_version(finding.techniques()), ")"));
  }

  void techniques() {
    if (report_.techniques().empty()) return;
    page_.section(around("Techniques (", attack_version(report_.techniques()), ")"));
    for (const pb::Technique& technique : report_.techniques()) {
      page_.tab(2).put(technique.id()).tab(14);
      page_.wrap(technique.name() + around(" (", join(technique.tactics()), ")")).end();
    }
  }

  void indicators() {
    if (report_.indicators().empty()) return;
    page_.section("Indicators (defanged)");
    std::size_t shown = 0;
    for (const bool library : {false, true}) {
      for (const pb::Indicator& indicator : report_.indicators()) {
        if (indicator.library() != library) continue;
        if (!complete_ && (library || shown == kBriefItems)) break;
        ++shown;
        const std::string& value = indicator.value();
        const bool page_defangs = defang_urls(value) != value;
        page_.label(2, indicator.type()).put(page_defangs ? value : defang_host(value));
        const std::string remarks =
            join({library ? "library code" : "", around("inside ", indicator.origin())});
        page_.put(around("  (", remarks, ")"), Ink::kDim).end();
      }
    }
    omitted(report_.indicators().size() - shown);
  }

  void children() {
    if (!report_.children().empty()) page_.section("Apps and code inside");
    for (const pb::Child& child : report_.children()) {
      page_.field(2, pb::Sample::Format_Name(child.sample().format()),
                  join({child.origin(), child.package(), file_size(child.sample().size())}));
      page_.field(2, "", around("SHA-256 ", child.sample().sha256()));
    }
  }

  void unread() {
    const pb::Coverage& coverage = report_.coverage();
    const bool leads_unread =
        report_.analysis() == pb::Report::model_reviewed && !coverage.unread_leads().empty();
    if (coverage.gaps().empty() && !leads_unread) return;
    page_.section("Not read");
    std::size_t shown = 0;
    for (const bool main_logic : {true, false}) {
      for (const pb::Gap& gap : coverage.gaps()) {
        if (gap.main_logic() != main_logic) continue;
        if (!complete_ && !main_logic && shown >= kBriefItems) break;
        ++shown;
        put_gap(page_, gap);
      }
    }
    omitted(coverage.gaps().size() - shown);
    if (!leads_unread) return;
    page_.field(2, "leads",
                fmt::format("No model looked at {} of {}{}", coverage.unread_leads_size(),
                            count(coverage.leads(), "lead"),
                            complete_ ? ": " + join(coverage.unread_leads(), "; ") : ""));
  }

  void rejected() {
    if (report_.rejected().empty()) return;
    page_.section("Rejected claims (they count for nothing)");
    if (!complete_) return omitted(report_.rejected().size());
    for (const pb::Finding& claim : report_.rejected()) {
      page_.tab(3).put("- ").wrap(claim.title()).end();
      provenance(claim);
    }
  }

  void omitted(std::size_t items) {
    if (items == 0) return;
    page_.tab(2).put(fmt::format("{} not shown: see --format json", items), Ink::kDim).end();
  }

  const pb::Report& report_;
  Page page_;
  bool complete_;
};

}  // namespace

std::string terminal(const pb::Report& report, const Style& style) {
  return ReportWriter(report, style).write();
}

}  // namespace tripod::render
