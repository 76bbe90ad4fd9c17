// The gauntlet's second round.
#include <algorithm>
#include <ranges>

#include "agents/describe.h"
#include "agents/explorer.h"
#include "agents/gauntlet.h"
#include "agents/origins.h"
#include "agents/prose.h"
#include "agents/reviewer.h"
#include "agents/surroundings.h"
#include "base/split.h"
#include "verdict/tool_check.h"

namespace tripod::agents {
namespace {

using Claim = pb::Gauntlet::Claim;
using llm::Schema;

constexpr std::size_t kMaxQuestionBytes = 11'000;
constexpr std::size_t kFewestBytes = 2'000;
constexpr std::size_t kMaxCallees = 2;
constexpr std::size_t kMaxCallers = 2;
constexpr std::size_t kMaxTechniques = 4;
constexpr std::size_t kMaxCallersBytes = 800;

Schema vote_schema() {
  return Schema::object({{"reason", Schema::text(500)},
                         {"at", Schema::or_null(citation_schema())},
                         {"decision", Schema::choice({"confirm", "reject", "abstain"})}});
}

llm::Fence earlier_votes(const Claim& claim, std::size_t max_bytes) {
  llm::Fence votes(max_bytes);
  for (const pb::Vote& vote : claim.votes()) {
    if (vote.decision() == pb::Vote::abstain) continue;
    votes.line("{}: {}. {}", vote.tool(), pb::Vote::Decision_Name(vote.decision()), vote.reason());
  }
  return votes;
}

// The code of the claim, and that which its first citation's method hands its work to.
Result<Excerpts> code_for_vote(const pb::Finding& finding, const verdict::Ask& ask) {
  Excerpts code = code_of(finding);
  const std::vector<pb::Evidence> places = verdict::cited_code(finding);
  for (const pb::Evidence& place : places) code.favour(place.method());
  const pb::Evidence& first = places.at(0);
  const pb::Answer callees =
      TRIPOD_TRY(ask(query_of(pb::Query::callees, first.method(), first.origin())));
  std::vector calls(callees.points().begin(), callees.points().end());
  std::ranges::stable_sort(calls, {}, [&first](const pb::CodePoint& call) {
    return std::abs(std::int64_t{call.offset()} - first.offset());
  });
  const auto next = TRIPOD_TRY(next_methods(calls, first.origin(), ask));
  code.set_origin(first.origin());
  for (const pb::MethodCode& callee : next | std::views::take(kMaxCallees)) {
    code.add(callee.method(), 0);
  }
  return code;
}

// A sentence of a report comes with no route, and is often about where a value came from. Adds the
// first callers of its method to `code`. The analyst can refute it only if it knows that they are
// all.
Result<std::string> add_callers(const pb::Finding& finding, const verdict::Ask& ask,
                                Excerpts& code) {
  const pb::Evidence first = verdict::cited_code(finding).at(0);
  const pb::Answer callers =
      TRIPOD_TRY(ask(query_of(pb::Query::callers, first.method(), first.origin())));
  code.add_all(callers.points() | std::views::take(kMaxCallers));
  // What a caller passes often reaches the method through its object's fields.
  if (verdict::is_dex_method(first.method())) {
    code.add(fmt::format("{}-><init>", split_once(first.method(), "->").first), 0);
  }
  if (callers.points().empty() || callers.next() != 0) return "";
  llm::Fence fence(kMaxCallersBytes);
  for (const pb::CodePoint& call : callers.points()) {
    fence.line("{} {} calls {}", call.method(), call.offset(), first.method());
  }
  return section("Every call to the first method listed, as Tripod computed them", fence);
}

// A vote counts only if it quotes the tool's own line, from a method in `listing`.
Result<verdict::Problems> anchor(const Analyst& analyst, const pb::Finding& finding,
                                 std::string_view listing, pb::Vote& vote) {
  if (vote.decision() == pb::Vote::abstain) {
    vote.clear_at();
    return verdict::Problems();
  }
  const std::string& method = vote.at().method();
  if (method.empty() || listing.find("\nmethod " + method) == listing.npos) {
    return verdict::Problems{
        "\"at\" must be a line of the listing, with its method as it is headed."};
  }
  const std::vector<pb::Evidence> places = verdict::cited_code(finding);
  auto place = std::ranges::find(places, llm::restore(method), &pb::Evidence::method);
  if (place == places.end()) place = places.begin();
  pb::Finding quoted;
  pb::Evidence& line = *quoted.add_evidence();
  line.set_method(vote.at().method());
  line.set_offset(vote.at().offset());
  line.set_code(vote.at().code());
  verdict::Problems problems = TRIPOD_TRY(analyst.verify(quoted, place->origin()));
  pb::CodePoint& at = *vote.mutable_at();
  at.set_method(quoted.evidence(0).method());
  at.set_offset(quoted.evidence(0).offset());
  at.set_address(quoted.evidence(0).address());
  at.set_code(quoted.evidence(0).code());
  return problems;
}

Result<pb::Vote> ask_analyst(const Analyst& analyst, const Claim& claim, bool is_audit,
                             std::size_t claims_left) {
  const Context& context = analyst.context();
  const pb::Finding& finding = claim.finding();
  // The code is cut before a later claim goes without a vote.
  const std::size_t room =
      std::min({context.model.prompt_bytes() * 5 / 8, kMaxQuestionBytes,
                std::max(context.model.left() * 2 / claims_left, kFewestBytes)});
  llm::Fence sentence(room / 3);
  std::string techniques;
  if (is_audit) {
    if (!finding.summary().empty()) sentence.line("under the heading: {}", finding.summary());
    sentence.line("{}", finding.title());
    const knowledge::Techniques& known = context.resources.techniques;
    for (const pb::Technique& named : finding.techniques() | std::views::take(kMaxTechniques)) {
      if (const auto* entry = known.find(known.current_id(named.id()))) {
        techniques += describe(*entry);
      }
    }
  }
  Excerpts code = TRIPOD_TRY(code_for_vote(finding, context.ask));
  const std::string callers =
      is_audit ? TRIPOD_TRY(add_callers(finding, context.ask, code)) : std::string();
  const std::string listing = TRIPOD_TRY(analyst.show(std::move(code), room * 2 / 3));
  const std::string asked =
      analyst.introduction() +
      (is_audit ? section("A sentence from somebody's report", sentence) + techniques
                : section("Claim", statement_of(finding, room / 4))) +
      section("Routes and flows, as Tripod computed them", paths_of(finding, room / 8)) + callers +
      section("Earlier votes", earlier_votes(claim, room / 8)) + listing;
  pb::Vote vote;
  const llm::Reply reply =
      TRIPOD_TRY(analyst.ask("challenge", vote_schema(),
                             {{"system", context.resources.prompts.challenge}, {"user", asked}},
                             vote, [&] { return anchor(analyst, finding, listing, vote); }));
  if (reply.outcome == llm::Outcome::kAnswered) {
    vote.set_reason(
        keep_attributed(keep_shown(vote.reason(), asked), {}, context.resources.techniques));
    const std::string& model = context.model.settings().name();
    vote.set_model(model.empty() ? "default" : model);
  } else {
    vote.Clear();
    vote.set_reason(unusable(reply));
  }
  vote.set_tool(analyst.tool().name());
  return vote;
}

}  // namespace

Result<> challenge(const Analyst& analyst, pb::GauntletTask& task) {
  const pb::ToolInfo& tool = analyst.tool();
  std::vector<Claim*> claims;
  for (Claim& claim : *task.mutable_table()->mutable_claims()) {
    if (claim.tool() != tool.name()) claims.push_back(&claim);
  }
  // If tokens run short, let it be for the rules' findings, which no vote can remove.
  std::ranges::stable_partition(
      claims, [](const Claim* claim) { return verdict::is_claim(claim->finding()); });
  for (std::size_t left = claims.size(); Claim * claim : claims) {
    std::optional<pb::Vote> vote =
        TRIPOD_TRY(verdict::check_with(tool, claim->finding(), analyst.context().ask));
    if (vote && vote->decision() == pb::Vote::confirm) {
      vote = TRIPOD_TRY(ask_analyst(analyst, *claim, task.audit(), left));
    }
    --left;
    if (!vote) continue;
    if (vote->decision() == pb::Vote::abstain && vote->model().empty()) {
      add_gap(tool, "A claim got no vote. " + vote->reason(), *task.mutable_table());
    }
    *claim->add_votes() = *std::move(vote);
  }
  return {};
}

}  // namespace tripod::agents
