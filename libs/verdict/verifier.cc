#include "verdict/verifier.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "rules/citation.h"
#include "rules/facts.h"
#include "verdict/techniques.h"
#include "verdict/threads.h"

namespace tripod::verdict {
namespace {

using rules::cite;

// The best grade at which one Bundle holds a citation.
class Support {
 public:
  Support(const pb::Bundle& bundle, const pb::Evidence& cited)
      : cited_(cited), identity_(rules::identity(cited)) {
    if (!cited.method().empty()) {
      weigh_code(bundle);
    } else if (!cited.manifest().empty()) {
      for (const auto& name : bundle.app().permissions()) weigh(rules::cite_permission(name));
      weigh(cite(bundle.app()));
      weigh_each(bundle.app().components());
    } else {
      for (const pb::FileEntry& file : bundle.files()) {
        if (file.name() == cited.file() || file.name().empty()) weigh(cite(file));
      }
      weigh_each(bundle.anomalies());
      weigh_each(bundle.gaps());
      weigh_each(bundle.signers());
      for (const pb::YaraMatch& match : bundle.yara()) {
        if (match.file() == cited.file() || match.file().empty()) weigh(cite(match));
      }
      weigh_each(bundle.indicators());
    }
  }

  pb::Evidence::Grade grade() const { return grade_; }

 private:
  void weigh_code(const pb::Bundle& bundle) {
    for (const pb::MethodFacts& method : bundle.methods()) {
      if (method.method() != cited_.method()) continue;
      const pb::Route* route = method.routes().empty() ? nullptr : &method.routes(0);
      for (const rules::Use& use : rules::uses_in(method)) {
        if (use.at().offset() == cited_.offset()) weigh(cite(use.at(), use.capability(), route));
      }
    }
    for (const pb::Flow& flow : bundle.flows()) {
      if (flow.sink().method() == cited_.method()) weigh(cite(flow, nullptr));
    }
    if (cited_.capability().empty()) weigh_each(bundle.indicators());
  }

  void weigh_each(const auto& facts) {
    for (const auto& fact : facts) weigh(cite(fact));
  }

  void weigh(const pb::Evidence& fact) {
    if (fact.grade() > grade_ && rules::identity(fact) == identity_) grade_ = fact.grade();
  }

  const pb::Evidence& cited_;
  std::string identity_;
  pb::Evidence::Grade grade_ = pb::Evidence::no_grade;
};

std::string place_of(const pb::Evidence& evidence) {
  if (evidence.method().empty()) return printable(evidence.manifest() + evidence.file());
  return fmt::format("{} at offset {}", printable(evidence.method()), evidence.offset());
}

}  // namespace

Problems verify_rule_finding(const pb::Bundle& bundle, const knowledge::Techniques& techniques,
                             pb::Finding& finding) {
  Problems problems;
  if (finding.evidence().empty()) problems.emplace_back("The finding cites no evidence.");
  const auto parts = rules::with_children(bundle);
  for (const pb::Evidence& evidence : finding.evidence()) {
    pb::Evidence::Grade grade = pb::Evidence::no_grade;
    for (const pb::Bundle* part : parts) {
      if (part->origin() != evidence.origin()) continue;
      grade = std::max(grade, Support(*part, evidence).grade());
    }
    if (grade == pb::Evidence::no_grade) {
      problems.push_back(fmt::format("The sample holds no such fact at {}.", place_of(evidence)));
    } else if (grade < evidence.grade()) {
      problems.push_back(fmt::format("The evidence at {} is '{}', not '{}'.", place_of(evidence),
                                     pb::Evidence::Grade_Name(grade),
                                     pb::Evidence::Grade_Name(evidence.grade())));
    }
  }
  std::ranges::move(ground_techniques(finding, Shown(bundle, finding), techniques),
                    std::back_inserter(problems));
  return problems;
}

pb::Review review_of(const Problems& problems) {
  pb::Review review;
  review.set_by(std::string(kVerifier));
  review.set_decision(problems.empty() ? pb::Review::accept : pb::Review::revise);
  review.set_reason(problems.empty()
                        ? "Every citation is in the sample, and every technique has its evidence."
                        : fmt::format("{}", fmt::join(problems, " ")));
  return review;
}

}  // namespace tripod::verdict
