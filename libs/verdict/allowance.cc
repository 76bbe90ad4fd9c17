#include "verdict/allowance.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/hash.h"
#include "base/text.h"
#include "base/trim.h"
#include "verdict/findings.h"
#include "verdict/judge.h"

namespace tripod::verdict {
namespace {

constexpr std::size_t kMaxReasonBytes = 1000;
constexpr std::size_t kIdDigits = 12;

// Anyone can copy a certificate, and anyone can sign with a public key.
bool vouches(const pb::Signer& signer) { return signer.verified() && signer.test_key().empty(); }

std::string_view rule_id(std::string_view proposed_by) {
  constexpr std::string_view kPrefix = "rule:";
  return proposed_by.substr(proposed_by.starts_with(kPrefix) ? kPrefix.size() : 0);
}

bool is_rules_alert(const pb::Finding& finding) {
  return !is_claim(finding) && finding.severity() > pb::Finding::info;
}

// Whether all that it cites is under the signature, and belongs to the sample's own package.
bool is_own(const pb::Finding& finding, const pb::Report& report) {
  return std::ranges::all_of(finding.evidence(), [&](const pb::Evidence& evidence) {
    // Nobody signs the archive around a set of splits.
    if (report.sample().format() == pb::Sample::split_set) {
      return evidence.origin().empty() &&
             !(evidence.method().empty() && evidence.manifest().empty());
    }
    return std::ranges::none_of(report.children(), [&](const pb::Child& child) {
      const auto is_inside = [&](const std::string& path) {
        return path == child.origin() || path.starts_with(child.origin() + "!/");
      };
      return !child.package().empty() && child.package() != report.app().package() &&
             (is_inside(evidence.origin()) || evidence.file().starts_with(child.origin() + "!/"));
    });
  });
}

bool covers(const pb::Allowance& allowance, const pb::Finding& finding, const pb::Report& report) {
  const auto is_its_signer = [&](const pb::Signer& signer) {
    return vouches(signer) && signer.sha256() == allowance.signer();
  };
  return !allowance.expired() && allowance.package() == report.app().package() &&
         is_rules_alert(finding) && rule_id(finding.proposed_by()) == allowance.rule() &&
         std::ranges::any_of(report.signers(), is_its_signer) && is_own(finding, report);
}

Result<std::string> signer_of(const pb::Report& report) {
  const auto& signers = report.signers();
  if (const auto found = std::ranges::find_if(signers, vouches); found != signers.end()) {
    return found->sha256();
  }
  if (signers.empty()) return fail("it is not signed, and an allowance needs a verified signer");
  for (const pb::Signer& signer : signers) {
    if (signer.test_key().empty()) continue;
    return fail("it is signed with the public test key '{}', which anyone can use",
                signer.test_key());
  }
  const std::string& problem = signers[0].problem();
  return fail("its signer is only claimed ({}), and anyone can copy a certificate",
              problem.empty() ? "there is no v2 or v3 signature" : problem);
}

Result<> check_rule(const std::string& rule, const pb::Report& report) {
  std::vector<std::string_view> alerting;
  for (const pb::Finding& finding : report.findings()) {
    if (!is_rules_alert(finding)) continue;
    if (alerting.emplace_back(rule_id(finding.proposed_by())) != rule) continue;
    if (is_own(finding, report)) return {};
    return fail("'{}' matched in another package inside it, or in what its signature may not cover",
                rule);
  }
  if (!alerting.empty()) {
    return fail("'{}' raises no alert on it; these rules do: {}", shorten(rule, 80),
                fmt::join(alerting, ", "));
  }
  return fail("no rule raises an alert on it{}", report.verdict().label() == pb::Verdict::unknown
                                                     ? ", and unread code cannot be allowed"
                                                     : "");
}

// Moves each finding for which `allowance_for` gives an allowance.
void move_to_silenced(pb::Report& report, const auto& allowance_for) {
  Findings all;
  all.Swap(report.mutable_findings());
  for (pb::Finding& finding : all) {
    const pb::Allowance* allowance = allowance_for(finding);
    if (allowance == nullptr) {
      *report.add_findings() = std::move(finding);
      continue;
    }
    finding.clear_points();
    pb::Silenced& silenced = *report.add_silenced();
    *silenced.mutable_allowance() = *allowance;
    *silenced.mutable_finding() = std::move(finding);
  }
}

}  // namespace

Result<pb::Allowance> ground_allowance(pb::Allowance wanted, const pb::Report& report) {
  if (trim(wanted.reason()).empty() || wanted.reason().size() > kMaxReasonBytes) {
    return fail("an allowance needs a reason, of at most {} bytes", kMaxReasonBytes);
  }
  wanted.set_signer(TRIPOD_TRY(signer_of(report)));
  if (report.app().package().empty()) return fail("it names no package");
  wanted.set_package(report.app().package());
  wanted.set_rule(std::string(rule_id(wanted.rule())));
  TRIPOD_TRY(check_rule(wanted.rule(), report));
  const std::string scope = wanted.signer() + sha256(as_bytes(wanted.package())) + wanted.rule();
  wanted.set_id(sha256(as_bytes(scope)).substr(0, kIdDigits));
  return wanted;
}

void silence(pb::Report& report, std::span<const pb::Allowance> allowances) {
  if (allowances.empty()) return;
  move_to_silenced(report, [&](const pb::Finding& finding) -> const pb::Allowance* {
    for (const pb::Allowance& allowance : allowances) {
      if (covers(allowance, finding, report)) return &allowance;
    }
    return nullptr;
  });
  if (report.silenced().empty()) return;
  move_to_silenced(report, [&](const pb::Finding& finding) -> const pb::Allowance* {
    for (const pb::Silenced& silenced : report.silenced()) {
      if (restates(finding, silenced.finding())) return &silenced.allowance();
    }
    return nullptr;
  });
  judge(report);
}

}  // namespace tripod::verdict
