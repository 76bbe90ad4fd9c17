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
  static const RE2 kOfManifest(
      R"((?i)\b(request|declare|ask|hold|have|lack|no\b|without|neither|absent|missing|present))");
  const bool is_refuted = cited.citation.kind() == Citation::permission &&
                          check.detail.starts_with("requested") &&
                          (RE2::PartialMatch(cited.denial, kOfManifest) || cited.denial.size() < 8);
  check.result = is_refuted ? Citation::wrong : Citation::unchecked;
  check.detail.insert(0, "it is denied, but is there: ");
  return check;
}

// The others of a claim's checks, those just before the address at `place` first. In "A calls B,
// and at offset 7 logs it", the offset is not that of the call.
std::vector<Check> around(const std::vector<Cited>& cited, const std::vector<Check>& checks,
                          std::size_t place) {
  static const RE2 kNewClause(R"((?i);|\b(and|but|then|before|after|while|which)\b)");
  std::vector<Check> others;
  bool is_apart = false;
  const auto add = [&](std::size_t i, const std::string& between) {
    is_apart |= RE2::PartialMatch(between, kNewClause);
    Check& other = others.emplace_back(checks[i]);
    if (is_apart) other.callers = nullptr;
  };
  for (std::size_t i = place; i-- > 0;) add(i, cited[i].after);
  is_apart = false;
  for (std::size_t i = place + 1; i < checks.size(); ++i) add(i, cited[i].lead_in);
  return others;
}

// "`Inbox` reads it in `onReceive()`" is about one of the sample's many methods of that name.
Result<> narrow_methods(const std::vector<Cited>& cited, std::vector<Check>& checks,
                        Finder& finder) {
  const auto names_class = [](const Check& check) { return check.type != nullptr; };
  auto type = std::ranges::find_if(checks, names_class);
  for (auto check = checks.begin(); type != checks.end() && check != checks.end(); ++check) {
    if (names_class(*check)) type = check;
    if (check->callers == nullptr && check->defined == nullptr) continue;
    const std::string& name = cited[check - checks.begin()].citation.value();
    *check = TRIPOD_TRY(within_class(name, *check, *type, finder));
  }
  return {};
}

// "A calls B, C and D", or "B is called by A", with nothing else cited in between.
Result<> check_calls(const std::vector<Cited>& cited, const std::vector<Check>& checks,
                     Finder& finder, pb::AuditedClaim& claim) {
  static const RE2 kActive(R"((?i)\W*(\w+ ){0,3}(calls|invokes)( \w+){0,3}\W*)");
  static const RE2 kPassive(R"((?i)\W*(\w+ ){0,3}(called|invoked) (by|from|in)( \w+){0,3}\W*)");
  // In "A calls B and then calls C", B is not who calls.
  static const RE2 kSameSubject(R"((?i)^\W*(and|then|but|or)\b)");
  static const RE2 kListed(R"((?i)[`()]*(,? and|,) `?)");
  // In "A calls B, and C sends it", C is not called.
  static const RE2 kEndsItem(R"((?i)^\W*($|(and|to|with|in|on|for|before|after)\b))");
  std::optional<std::size_t> subject;
  for (std::size_t i = 1; i < cited.size(); ++i) {
    const std::string& words = cited[i].lead_in;
    const bool is_listed =
        subject && RE2::FullMatch(words, kListed) && RE2::PartialMatch(cited[i].after, kEndsItem);
    if (!is_listed) subject = RE2::FullMatch(words, kActive) ? std::optional(i - 1) : std::nullopt;
    if (!is_listed && RE2::PartialMatch(words, kSameSubject)) {
      subject.reset();
      continue;
    }
    if (cited[i].citation.denied() || (!subject && !RE2::FullMatch(words, kPassive))) continue;
    const std::size_t from = subject.value_or(i);
    const std::size_t to = subject ? i : i - 1;
    const bool is_code = checks[from].defined != nullptr || checks[from].type != nullptr;
    if (!is_code || checks[to].callers == nullptr || cited[to].citation.denied()) continue;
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
  std::vector<Cited> cited = citations_in(statement);
  for (Cited& each : cited) {
    each.is_certain |= grounds.known.classes.contains(each.citation.value());
  }
  std::vector<Check> checks(cited.size());
  for (const bool of_addresses : {false, true}) {
    for (std::size_t i = 0; i < cited.size(); ++i) {
      if ((cited[i].citation.kind() == Citation::address) != of_addresses) continue;
      checks[i] = TRIPOD_TRY(of_addresses
                                 ? check_address(cited[i], around(cited, checks, i), grounds.finder)
                                 : check_named(cited[i], grounds));
    }
    if (!of_addresses) TRIPOD_TRY(narrow_methods(cited, checks, grounds.finder));
  }
  for (std::size_t i = 0; i < cited.size(); ++i) {
    // A product's name, or a word in quotation marks.
    const bool is_noise = !cited[i].is_certain && checks[i].result == Citation::unchecked &&
                          cited[i].citation.kind() == Citation::name;
    if (is_noise) continue;
    Check check = cited[i].citation.denied() ? as_denied(cited[i], checks[i]) : checks[i];
    if (cited[i].is_aside && check.result == Citation::wrong) {
      check = unchecked(check.detail + ", but the sentence is about something else");
    }
    record(cited[i].citation, check, claim);
  }
  TRIPOD_TRY(check_calls(cited, checks, grounds.finder, claim));
  return claim;
}

}  // namespace tripod::audit
