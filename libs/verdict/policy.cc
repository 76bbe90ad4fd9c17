#include "verdict/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "base/yaml.h"
#include "rules/vocabulary.h"
#include "verdict/findings.h"
#include "verdict/judge.h"

namespace tripod::embedded {
std::string_view built_in_policy();
}

namespace tripod::verdict {
namespace {

// With these, no weight overflows.
constexpr std::uint32_t kMaxPoints = 100'000;
constexpr std::uint32_t kMaxPercent = 1000;

// By Finding.Severity.
std::array<std::uint32_t, 4> points_of(const pb::Policy& policy) {
  return {0, policy.points().info(), policy.points().suspicious(), policy.points().malicious()};
}

// By Evidence.Grade.
std::array<std::uint32_t, 5> percents_of(const pb::Policy& policy) {
  const pb::Policy::Grades& grades = policy.grade_percent();
  return {grades.declared(), grades.declared(), grades.present(), grades.reachable(),
          grades.flows()};
}

Result<> lint_behaviours(const pb::Policy& policy) {
  std::set<std::string_view> seen;
  for (const pb::Policy::Behaviour& behaviour : policy.behaviours()) {
    const std::string& name = behaviour.name();
    if (!rules::is_behaviour(name)) {
      return fail("behaviours: '{}' is not one of {}", shorten(printable(name), 80),
                  fmt::join(rules::kBehaviours, ", "));
    }
    if (!seen.insert(name).second) return fail("behaviours: '{}' is listed twice", name);
    if (!behaviour.has_percent() || behaviour.percent() > kMaxPercent) {
      return fail("behaviours: '{}' needs a percent from 0 to {}", name, kMaxPercent);
    }
  }
  return {};
}

Result<> lint(const pb::Policy& policy) {
  const auto points = points_of(policy);
  if (!std::ranges::is_sorted(points)) {
    return fail("points: they may not fall from info to suspicious to malicious, but are {}",
                fmt::join(points.begin() + 1, points.end(), ", "));
  }
  if (points.back() > kMaxPoints) return fail("points: the most is {}", kMaxPoints);
  if (std::ranges::max(percents_of(policy)) > kMaxPercent) {
    return fail("grade_percent: the most is {}", kMaxPercent);
  }
  if (policy.claim_percent() > kMaxPercent)
    return fail("claim_percent: the most is {}", kMaxPercent);
  if (policy.suspicious_at() == 0) return fail("suspicious_at: at 0, every app would reach it");
  if (policy.suspicious_at() > policy.malicious_at()) {
    return fail("suspicious_at, {}, is above malicious_at, {}", policy.suspicious_at(),
                policy.malicious_at());
  }
  return lint_behaviours(policy);
}

}  // namespace

Result<Policy> Policy::load(const std::filesystem::path& overrides) {
  Policy policy;
  const std::string_view packed = embedded::built_in_policy();
  policy.values_.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  std::string name = "the built-in policy";
  const auto is_there = [&](const char* file) {
    std::error_code absent;
    // A dangling link is there, and an error to read.
    return !overrides.empty() && exists(symlink_status(overrides / file, absent));
  };
  if (is_there("policy.yaml")) {
    name = overrides / "policy.yaml";
    TRIPOD_TRY(read_yaml_file(name, policy.values_));
  } else if (is_there("policy.yml")) {
    return fail("{}: name it policy.yaml", (overrides / "policy.yml").native());
  }
  if (const Result<> clean = lint(policy.values_); !clean) {
    return fail("{}: {}", name, clean.error().message);
  }
  policy.version_ = sha256(as_bytes(policy.values_.SerializeAsString())).substr(0, 16);
  return policy;
}

bool Policy::apply(pb::Report& report) const {
  const std::string before = report.verdict().SerializeAsString();
  bool reweighed = false;
  for (pb::Finding& finding : *report.mutable_findings()) {
    const std::uint32_t weight = weigh(finding);
    reweighed = reweighed || weight != finding.weight();
    finding.set_weight(weight);
  }
  pb::Verdict& verdict = *report.mutable_verdict();
  verdict.set_suspicious_at(values_.suspicious_at());
  verdict.set_malicious_at(values_.malicious_at());
  verdict.set_decider(values_.decider());
  report.mutable_versions()->set_policy(version_);
  judge(report);
  // All else that judge() sets follows from these two.
  return reweighed || verdict.SerializeAsString() != before;
}

std::uint32_t Policy::weigh(const pb::Finding& finding) const {
  if (!pb::Finding::Severity_IsValid(finding.severity())) return 0;
  const auto behaviour =
      std::ranges::find(values_.behaviours(), finding.behaviour(), &pb::Policy::Behaviour::name);
  // Whole numbers, so that every machine comes to the same score.
  std::uint64_t millionths = points_of(values_)[finding.severity()];
  millionths *= percents_of(values_)[std::min(best_grade(finding), pb::Evidence::flows)];
  millionths *= behaviour == values_.behaviours().end() ? 100 : behaviour->percent();
  millionths *= is_claim(finding) ? values_.claim_percent() : 100;
  return static_cast<std::uint32_t>((millionths + 500'000) / 1'000'000);
}

}  // namespace tripod::verdict
