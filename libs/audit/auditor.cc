#include "audit/auditor.h"

#include <algorithm>
#include <ranges>

#include "agents/describe.h"
#include "agents/dossier.h"
#include "audit/checks.h"
#include "audit/own_json.h"
#include "base/split.h"
#include "catalogue/built_in.h"
#include "rules/facts.h"
#include "verdict/tool_check.h"

namespace tripod::audit {
namespace {

using pb::AuditedClaim;
using pb::Citation;

// A shorter statement is a label or an item of a list, and claims only that its names exist.
constexpr std::ptrdiff_t kFewestWords = 4;
constexpr std::size_t kMethodsSuggested = 2;

bool has(const AuditedClaim& claim, Citation::Result result) {
  return std::ranges::count(claim.citations(), result, &Citation::result) > 0;
}

bool is_sentence(std::string_view text) {
  return std::ranges::count(text, ' ') + 1 >= kFewestWords;
}

void settle(AuditedClaim& claim) {
  using Tally = pb::Gauntlet::Claim;
  const Tally::Outcome tally = verdict::tally(claim.votes());
  const auto analysts_say = [&claim](pb::Vote::Decision decision) {
    return std::ranges::any_of(claim.votes(), [decision](const pb::Vote& vote) {
      return !vote.model().empty() && vote.decision() == decision;
    });
  };
  const bool is_confirmed = tally == Tally::confirmed && analysts_say(pb::Vote::confirm);
  // What an analyst looked for and could not find is no longer merely unjudged.
  const bool is_consistent = has(claim, Citation::holds) && !has(claim, Citation::unchecked) &&
                             !analysts_say(pb::Vote::abstain);
  claim.set_outcome(has(claim, Citation::wrong) || tally == Tally::thrown_out
                        ? AuditedClaim::rejected
                    : tally == Tally::contested ? AuditedClaim::contested
                    : is_confirmed              ? AuditedClaim::confirmed
                    : is_consistent             ? AuditedClaim::consistent
                                                : AuditedClaim::unchecked);
}

KnownNames known_names() {
  KnownNames known;
  for (const pb::Catalogue all = catalogue::built_in(); const auto& each : all.capabilities()) {
    for (const std::string& name : each.permissions()) {
      known.permissions.emplace(agents::last_part(name));
    }
    for (const std::string& method : each.methods()) {
      const std::string_view owner = split_once(method, ";").first;
      known.classes.emplace(owner.substr(owner.rfind('/') + 1));
    }
  }
  return known;
}

Result<std::vector<AuditedClaim>> check_text(std::string_view text, const Grounds& grounds) {
  const std::vector<Statement> statements = statements_in(std::string(text));
  if (statements.size() > kMaxClaims) {
    return fail("it has {} sentences and lines, and the most is {}", statements.size(), kMaxClaims);
  }
  std::vector<AuditedClaim> claims;
  for (const Statement& statement : statements) {
    AuditedClaim claim = TRIPOD_TRY(check_statement(statement, grounds));
    if (statement.form != Statement::Form::kProse || !is_sentence(statement.text)) {
      if (claim.citations().empty()) continue;
      if (statement.form != Statement::Form::kProse &&
          std::ranges::count(claim.citations(), Citation::address, &Citation::kind) == 0) {
        claim.clear_evidence();
      }
    }
    claims.push_back(std::move(claim));
  }
  return claims;
}

// A report may name the hashes of relatives, but if it names any, one should be the sample's.
void check_identity(pb::Audit& audit) {
  Citation* first = nullptr;
  for (AuditedClaim& claim : *audit.mutable_claims()) {
    for (Citation& cited : *claim.mutable_citations()) {
      if (cited.kind() != Citation::hash) continue;
      if (cited.detail() == "of the sample") return;
      if (first == nullptr && cited.result() == Citation::unchecked) first = &cited;
    }
  }
  if (first == nullptr) return;
  first->set_result(Citation::wrong);
  audit.add_notes("No hash in the report is the sample's, so it may be about another file.");
}

pb::Finding finding_of(const AuditedClaim& claim) {
  pb::Finding finding;
  finding.set_title(claim.text());
  finding.set_summary(claim.section());
  *finding.mutable_evidence() = claim.evidence();
  for (const Citation& cited : claim.citations()) {
    if (cited.kind() == Citation::technique) finding.add_techniques()->set_id(cited.value());
  }
  return finding;
}

// Only a claim that gives a place can be contradicted there by code alone.
Result<> consult_tools(const verdict::Ask& ask, pb::Audit& audit) {
  const std::vector<pb::ToolInfo> tools = TRIPOD_TRY(verdict::tools_of(ask));
  for (const pb::ToolInfo& tool : tools) {
    std::vector<AuditedClaim*> claims;
    for (AuditedClaim& claim : *audit.mutable_claims()) {
      const auto is_read = [&tool](auto& cited) { return verdict::reads(tool, cited.method()); };
      if (std::ranges::count(claim.citations(), Citation::address, &Citation::kind) > 0 &&
          std::ranges::any_of(claim.evidence(), is_read)) {
        claims.push_back(&claim);
      }
    }
    if (claims.empty()) continue;
    if (const std::string problem = TRIPOD_TRY(verdict::problem_of(tool, ask)); !problem.empty()) {
      audit.add_notes(fmt::format("{} checked no address: {}.", tool.name(), problem));
      continue;
    }
    audit.add_tools(tool.name());
    for (AuditedClaim* claim : claims) {
      const auto vote = TRIPOD_TRY(verdict::check_with(tool, finding_of(*claim), ask));
      if (vote) *claim->add_votes() = *vote;
    }
  }
  return {};
}

void suggest_code(const pb::Bundle& bundle, AuditedClaim& claim) {
  for (const agents::Nearness& near :
       agents::closest_to(claim.text(), bundle) | std::views::take(kMethodsSuggested)) {
    if (near.shared_words == 0) continue;
    for (const rules::Use& use : rules::uses_in(*near.method) | std::views::take(2)) {
      *claim.add_evidence() = evidence_of(use.at(), near.part->origin());
    }
  }
}

}  // namespace

Result<pb::Audit> check_report(std::string_view text, const Subject& subject,
                               const knowledge::Techniques& techniques) {
  Finder finder(subject.bundle, subject.ask);
  const KnownNames known = known_names();
  const Grounds grounds{finder, techniques, known};
  std::vector<AuditedClaim> claims = TRIPOD_TRY(
      is_json(text) ? check_json(text, subject.report, grounds) : check_text(text, grounds));
  if (claims.empty()) return fail("it makes no claim");
  pb::Audit audit;
  *audit.mutable_sample() = subject.report.sample();
  audit.set_package(subject.bundle.app().package());
  for (AuditedClaim& claim : claims) *audit.add_claims() = std::move(claim);
  check_identity(audit);
  TRIPOD_TRY(consult_tools(subject.ask, audit));
  for (AuditedClaim& claim : *audit.mutable_claims()) settle(claim);
  return audit;
}

pb::Gauntlet table_for(pb::Audit& audit, const pb::Bundle& bundle) {
  pb::Gauntlet table;
  int left_out = 0;
  // Claims that name their code come first.
  for (const bool names_code : {true, false}) {
    for (AuditedClaim& claim : *audit.mutable_claims()) {
      if (claim.outcome() == AuditedClaim::rejected || !is_sentence(claim.text())) continue;
      if (names_code ? claim.evidence().empty() : !claim.citations().empty()) continue;
      if (!names_code) suggest_code(bundle, claim);
      if (claim.evidence().empty()) continue;
      if (table.claims_size() < verdict::kMaxGauntletClaims) {
        *table.add_claims()->mutable_finding() = finding_of(claim);
      } else {
        ++left_out;
      }
    }
  }
  if (left_out > 0) {
    audit.add_notes(fmt::format("The analysts take {} claims, so {} more had only code's checks.",
                                verdict::kMaxGauntletClaims, left_out));
  }
  return table;
}

void add_votes(const pb::Gauntlet& table, pb::Audit& audit) {
  for (const std::string& tool : table.tools()) {
    if (std::ranges::count(audit.tools(), tool) == 0) audit.add_tools(tool);
  }
  for (const pb::Gap& gap : table.gaps()) audit.add_notes(gap.where() + ": " + gap.reason());
  for (AuditedClaim& claim : *audit.mutable_claims()) {
    const std::string finding = finding_of(claim).SerializeAsString();
    const auto entry = std::ranges::find(table.claims(), finding, [](const auto& each) {
      return each.finding().SerializeAsString();
    });
    if (entry == table.claims().end()) continue;
    *claim.mutable_votes() = entry->votes();
    settle(claim);
  }
}

}  // namespace tripod::audit
