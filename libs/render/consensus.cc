#include "render/consensus.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tripod::render {
namespace {

using pb::AuditedClaim;

// Each is one line, whatever it quotes.
Cell lines(std::vector<std::string> each) {
  for (std::string& line : each) line = printable(line);
  return {.kind = Cell::Kind::kProse, .text = join(each, "\n")};
}

std::string describe(const pb::Vote& vote) {
  constexpr std::array kVerbs = {"abstains", "confirms", "rejects"};
  const bool only_looked = vote.decision() == pb::Vote::confirm && vote.model().empty();
  const pb::CodePoint& at = vote.at();
  const std::string place = at.method().empty()
                                ? ""
                                : fmt::format(" at {} {}{}", member_name(at.method()), position(at),
                                              around(" (", shorten(at.code(), 160), ")"));
  if (only_looked) return fmt::format("{} shows the place{}.", vote.tool(), place);
  return fmt::format("{} {}{}.{}", vote.tool(), kVerbs.at(vote.decision() % kVerbs.size()), place,
                     around(" ", vote.reason()));
}

std::string describe(const pb::Citation& cited) {
  const bool is_address = cited.kind() == pb::Citation::host || cited.kind() == pb::Citation::url;
  return fmt::format("{}: {}{}{}", capitalised(pb::Citation::Result_Name(cited.result())),
                     is_address ? defang(cited.value()) : cited.value(),
                     around(" (", cited.detail(), ")"), ".");
}

Table claims_table(const pb::Audit& audit, AuditedClaim::Outcome outcome, const char* remark,
                   const char* tone, bool with_bare) {
  const std::string& name = AuditedClaim::Outcome_Name(outcome);
  Table table{name, capitalised(name), remark, {"Where", "Claim", "Checks"}};
  for (const AuditedClaim& claim : audit.claims()) {
    if (claim.outcome() != outcome) continue;
    if (!with_bare && claim.citations().empty() && claim.votes().empty()) {
      ++table.omitted;
      continue;
    }
    std::vector<std::string> checks;
    for (const auto result : {pb::Citation::wrong, pb::Citation::unchecked, pb::Citation::holds}) {
      for (const pb::Citation& cited : claim.citations()) {
        if (cited.result() == result) checks.push_back(describe(cited));
      }
    }
    for (const pb::Vote& vote : claim.votes()) checks.push_back(describe(vote));
    table.rows.push_back(
        {badge(claim.line() == 0 ? claim.section() : fmt::format("line {}", claim.line()), tone),
         words(claim.text()), lines(std::move(checks))});
  }
  return table;
}

Facts audit_facts(const pb::Audit& audit) {
  std::vector<std::string> counts;
  for (int outcome = AuditedClaim::Outcome_MAX; outcome >= 0; --outcome) {
    const auto claims = std::ranges::count(audit.claims(), outcome, &AuditedClaim::outcome);
    if (claims > 0) counts.push_back(digits(claims) + " " + AuditedClaim::Outcome_Name(outcome));
  }
  const pb::Usage& usage = audit.usage();
  Facts facts = {
      {"Claims", join(counts)},
      {"Package", audit.package(), true},
      {"SHA-256", audit.sample().sha256(), true},
      {"Tools", join(audit.tools())},
      {"Model", audit.model().empty()
                    ? "None, so only what the claims name was checked, and not what they say of it"
                    : join({audit.model(), count(usage.model_calls(), "call"),
                            count(usage.prompt_tokens() + usage.completion_tokens(), "token")})}};
  for (const std::string& note : audit.notes()) facts.push_back({"Note", note});
  return facts;
}

}  // namespace

Table gauntlet_table(const pb::Report& report) {
  constexpr std::array<std::pair<const char*, const char*>, 4> kOutcomes = {
      {{"unchecked", "plain"},
       {"confirmed", "done"},
       {"contested", "revise"},
       {"thrown out", "malicious"}}};
  const pb::Gauntlet& gauntlet = report.gauntlet();
  Table table{
      "gauntlet",
      "Gauntlet",
      fmt::format("Put to the analysts of {}. A model's claim that is thrown out counts for "
                  "nothing; a rule's finding stays, disputed.",
                  join(gauntlet.tools())),
      {"Outcome", "Claim", "Votes"}};
  for (const pb::Gauntlet::Claim& claim : gauntlet.claims()) {
    const auto& [name, tone] = kOutcomes.at(claim.outcome() % kOutcomes.size());
    std::vector<std::string> votes;
    for (const pb::Vote& vote : claim.votes()) votes.push_back(describe(vote));
    table.rows.push_back(
        {badge(name, tone),
         words(claim.finding().title(), "Proposed by " + claim.finding().proposed_by()),
         lines(std::move(votes))});
  }
  return table;
}

std::string audit_document(const pb::Audit& audit, std::string_view format, const Style& style) {
  const std::string title = "Audit of " + audit.report();
  const Facts facts = audit_facts(audit);
  const std::vector<Table> tables = {
      claims_table(audit, AuditedClaim::rejected, "The sample or the tools contradict these.",
                   "malicious", true),
      claims_table(audit, AuditedClaim::contested, "The tools' analysts disagree.", "revise", true),
      claims_table(audit, AuditedClaim::confirmed, "An analyst found each in its tool's listing.",
                   "done", true),
      claims_table(audit, AuditedClaim::consistent,
                   "What these name is in the sample. Nobody has judged what they say of it.",
                   "cited", true),
      claims_table(audit, AuditedClaim::unchecked, "These could be neither confirmed nor rejected.",
                   "plain", format != "text" || style.verbose)};
  if (format == "markdown") return markdown_file(title, facts, tables);
  if (format == "html") return html_file(title, facts, tables);
  Page page(style, Page::Urls::kDefanged);
  page.put(title, Ink::kBold).end();
  for (const Fact& fact : facts) page.field(2, fact.name, fact.value);
  for (const Table& table : tables) put_table(page, table);
  return page.take();
}

}  // namespace tripod::render
