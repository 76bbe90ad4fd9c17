// One statement's citations, checked each by itself and then against one another.
#include <re2/re2.h>

#include <algorithm>

#include "audit/checks.h"

namespace tripod::audit {
namespace {

using pb::Citation;

constexpr int kMaxEvidence = 8;

// "No SEND_SMS is requested" can be wrong. "It never calls a.b" may mean that the call is dead.
Check as_denied(const Cited& cited, Check check) {
  if (check.result == Citation::wrong) return holds(check.detail + ", as is claimed");
  if (check.result != Citation::holds) return check;
  static const RE2 kOfManifest(R"((?i)\b(request|declare|ask|hold|have|lack|no\b|without))");
  const bool is_refuted =
      cited.citation.kind() == Citation::permission && check.detail.starts_with("requested") &&
      (RE2::PartialMatch(cited.lead_in, kOfManifest) || cited.lead_in.size() < 8);
  check.result = is_refuted ? Citation::wrong : Citation::unchecked;
  check.detail.insert(0, "it is denied, but is there: ");
  return check;
}

// The others of a claim's checks, those just before `place` first.
std::vector<const Check*> around(const std::vector<Check>& checks, std::size_t place) {
  std::vector<const Check*> others;
  for (std::size_t i = place; i-- > 0;) others.push_back(&checks[i]);
  for (std::size_t i = place + 1; i < checks.size(); ++i) others.push_back(&checks[i]);
  return others;
}

// "A calls B", or "B is called by A", with nothing else cited in between.
Result<> check_calls(const std::vector<Cited>& cited, const std::vector<Check>& checks,
                     Finder& finder, pb::AuditedClaim& claim) {
  static const RE2 kActive(R"((?i)\W*(\w+ ){0,3}(calls|invokes)( \w+){0,3}\W*)");
  static const RE2 kPassive(R"((?i)\W*(\w+ ){0,3}(called|invoked) (by|from|in)( \w+){0,3}\W*)");
  for (std::size_t i = 1; i < cited.size(); ++i) {
    const bool is_active = RE2::FullMatch(cited[i].lead_in, kActive);
    if (cited[i].citation.denied() || (!is_active && !RE2::FullMatch(cited[i].lead_in, kPassive))) {
      continue;
    }
    // In "A calls B and then calls C", B is not who calls.
    static const RE2 kSameSubject(R"((?i)^\W*(and|then|but|or)\b)");
    const std::size_t from = is_active ? i - 1 : i;
    const std::size_t to = is_active ? i : i - 1;
    if (checks[from].defined == nullptr || checks[to].callers == nullptr ||
        RE2::PartialMatch(cited[i].lead_in, kSameSubject)) {
      continue;
    }
    Citation call;
    call.set_kind(Citation::call);
    call.set_value(cited[from].citation.value() + " calls " + cited[to].citation.value());
    record(call, TRIPOD_TRY(check_call(checks[from], checks[to], finder)), claim);
  }
  return {};
}

}  // namespace

void record(Citation citation, const Check& check, pb::AuditedClaim& claim) {
  citation.set_result(check.result);
  citation.set_detail(check.detail);
  const bool is_exact = citation.kind() == Citation::address || citation.kind() == Citation::call;
  *claim.add_citations() = std::move(citation);
  auto& all = *claim.mutable_evidence();
  for (const pb::Evidence& evidence : check.evidence) {
    const auto is_same = [&evidence](const pb::Evidence& old) {
      return old.method() == evidence.method() && old.offset() == evidence.offset();
    };
    all.erase(std::remove_if(all.begin(), all.end(), is_same), all.end());
    *all.Add() = evidence;
    // The very place that is named is shown first, and is never the one to be cut.
    if (is_exact) std::rotate(all.pointer_begin(), all.pointer_end() - 1, all.pointer_end());
    if (all.size() > kMaxEvidence) all.RemoveLast();
  }
}

Result<pb::AuditedClaim> check_statement(const Statement& statement, const Grounds& grounds) {
  pb::AuditedClaim claim;
  claim.set_line(statement.line);
  claim.set_section(statement.section);
  claim.set_text(statement.text);
  const std::vector<Cited> cited = citations_in(statement);
  std::vector<Check> checks(cited.size());
  for (const bool of_addresses : {false, true}) {
    for (std::size_t i = 0; i < cited.size(); ++i) {
      if ((cited[i].citation.kind() == Citation::address) != of_addresses) continue;
      checks[i] =
          TRIPOD_TRY(of_addresses ? check_address(cited[i], around(checks, i), grounds.finder)
                                  : check_named(cited[i], grounds));
    }
  }
  for (std::size_t i = 0; i < cited.size(); ++i) {
    // A product's name, or a word in quotation marks.
    const bool is_noise = !cited[i].is_certain && checks[i].result == Citation::unchecked &&
                          cited[i].citation.kind() == Citation::name;
    if (is_noise) continue;
    record(cited[i].citation,
           cited[i].citation.denied() ? as_denied(cited[i], checks[i]) : checks[i], claim);
  }
  TRIPOD_TRY(check_calls(cited, checks, grounds.finder, claim));
  return claim;
}

}  // namespace tripod::audit
