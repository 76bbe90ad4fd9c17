// The gauntlet's first round.
#include <algorithm>

#include "agents/describe.h"
#include "agents/dossier.h"
#include "agents/explorer.h"
#include "agents/gauntlet.h"
#include "agents/origins.h"
#include "agents/prose.h"
#include "agents/tools.h"
#include "base/split.h"
#include "rules/facts.h"
#include "rules/leads.h"
#include "verdict/tool_check.h"

namespace tripod::agents {
namespace {

using llm::Schema;

constexpr int kMaxLeads = 4;
constexpr std::size_t kMaxQuestionBytes = 11'000;
// With fewer, a prompt would hold too little code to be worth its price.
constexpr std::size_t kTokensForALead = 4'500;

llm::Fence table_so_far(const pb::Gauntlet& table, std::size_t max_bytes) {
  llm::Fence fence(max_bytes);
  for (const pb::Gauntlet::Claim& claim : table.claims()) {
    const std::vector<pb::Evidence> places = verdict::cited_code(claim.finding());
    fence.line("{}, at {} {}", claim.finding().title(), places.at(0).method(),
               places.at(0).offset());
  }
  return fence;
}

bool repeats(const pb::Finding& claim, const pb::Gauntlet::Claim& entry) {
  const pb::Finding& earlier = entry.finding();
  const std::vector<pb::Evidence> places = verdict::cited_code(earlier);
  return earlier.behaviour() == claim.behaviour() && earlier.severity() >= claim.severity() &&
         std::ranges::all_of(claim.evidence(), [&places](const pb::Evidence& cited) {
           return std::ranges::count(places, cited.method(), &pb::Evidence::method) > 0;
         });
}

// For a tool that shows no offsets: that of the sensitive call or string that its line holds.
std::optional<std::uint32_t> offset_of(const pb::Evidence& cited, const pb::Lead& lead) {
  const auto holds = [&cited](const pb::CodePoint& at, std::string_view mark) {
    return at.method() == cited.method() && !mark.empty() && cited.code().find(mark) != mark.npos;
  };
  const auto name_of = [](const pb::CodePoint& call) {
    const std::string_view api = split_once(call.api(), "(").first;
    return api.substr(api.rfind('>') + 1);
  };
  for (const pb::Flow& flow : lead.flows()) {
    if (holds(flow.sink(), name_of(flow.sink()))) return flow.sink().offset();
  }
  for (const pb::MethodFacts& facts : lead.methods()) {
    for (const rules::Use& use : rules::uses_in(facts)) {
      if (holds(use.at(), use.string != nullptr ? use.string->value() : name_of(use.at()))) {
        return use.at().offset();
      }
    }
  }
  return std::nullopt;
}

class Survey {
 public:
  Survey(const Analyst& analyst, const pb::Lead& lead, pb::GauntletTask& task)
      : analyst_(analyst), context_(analyst.context()), task_(task) {
    *thread_.mutable_lead() = lead;
  }

  Result<> run(const knowledge::Retriever& retriever) {
    const pb::Lead& lead = thread_.lead();
    const std::size_t room = std::min(context_.model.prompt_bytes() / 2, kMaxQuestionBytes);
    Excerpts code = code_of(lead);
    for (const pb::MethodFacts& facts : lead.methods()) code.favour(facts.method());
    for (const pb::Flow& flow : lead.flows()) {
      for (const pb::CodePoint& step : flow.steps()) code.favour(step.method());
    }
    const std::string listing = TRIPOD_TRY(analyst_.show(std::move(code), room * 3 / 4));
    if (listing.empty()) return note("It could not list a lead: " + lead.title() + ".");
    llm::Fence triggers(room / 8);
    for (const pb::MethodFacts& facts : lead.methods()) {
      if (facts.routes().empty()) continue;
      triggers.line("{} is reached from: {}", facts.method(), trigger_of(facts.routes(0)));
    }
    const std::string asked =
        analyst_.introduction() + "\nTechniques that may fit:\n" +
        TRIPOD_TRY(retrieve(context_, retriever, search_words(lead), thread_)) +
        section("Claims already in the table", table_so_far(task_.table(), room / 8)) +
        section("Triggers, as Tripod computed them", triggers) + listing;
    const Schema schema =
        Schema::object({{"notes", Schema::text(400)}, {"claim", Schema::or_null(claim_schema())}});
    pb::ExplorerReply answer;
    const llm::Reply reply = TRIPOD_TRY(analyst_.ask(
        "discovery", schema, {{"system", context_.resources.prompts.discovery}, {"user", asked}},
        answer, [&] { return answer.has_claim() ? verify(answer.claim()) : verdict::Problems(); }));
    if (reply.outcome != llm::Outcome::kAnswered) {
      return note(fmt::format("A lead went unread: {}. {}", lead.title(), unusable(reply)));
    }
    if (answer.has_claim()) enter(asked);
    return {};
  }

 private:
  Result<> note(std::string reason) {
    add_gap(analyst_.tool(), std::move(reason), *task_.mutable_table());
    return {};
  }

  // First against the tool's listing, and then, like any claim, against Tripod's own.
  Result<verdict::Problems> verify(pb::Finding claim) {
    const std::string origin = thread_.lead().origin();
    verdict::Problems problems = TRIPOD_TRY(analyst_.verify(claim, origin));
    if (!problems.empty()) return problems;
    rules::widen_lead(task_.bundle(), claim, *thread_.mutable_lead());
    for (pb::Evidence& cited : *claim.mutable_evidence()) {
      const std::optional<std::uint32_t> offset =
          analyst_.tool().has_addresses() ? cited.offset() : offset_of(cited, thread_.lead());
      const pb::Answer ours =
          TRIPOD_TRY(context_.ask(query_of(pb::Query::method, cited.method(), origin)));
      const std::optional<int> line =
          offset && !ours.methods().empty() ? line_of(ours.methods(0), *offset) : std::nullopt;
      if (!line) {
        return verdict::Problems{fmt::format(
            "Line {} of {} does too little to rest a claim on. Cite a call or a string.",
            cited.offset(), cited.method())};
      }
      cited.set_offset(*offset);
      cited.set_code(ours.methods(0).lines(*line).text());
    }
    *thread_.mutable_claim() = std::move(claim);
    return verdict::verify_claim(thread_, context_.resources.techniques, context_.ask);
  }

  void enter(std::string_view shown) {
    pb::Finding& claim = *thread_.mutable_claim();
    const auto is_repeated = [&claim](const auto& entry) { return repeats(claim, entry); };
    if (std::ranges::any_of(task_.table().claims(), is_repeated)) return;
    for (std::string* text : {claim.mutable_title(), claim.mutable_summary()}) {
      *text = keep_attributed(keep_shown(*text, shown), claim.techniques(),
                              context_.resources.techniques);
    }
    if (claim.title().empty()) claim.set_title(thread_.lead().title());
    claim.set_proposed_by(author("explorer", context_) + " with " + analyst_.tool().name());
    *claim.add_reviews() = verdict::review_of({});
    pb::Gauntlet::Claim& entry = *task_.mutable_table()->add_claims();
    entry.set_tool(analyst_.tool().name());
    *entry.mutable_finding() = std::move(claim);
  }

  const Analyst& analyst_;
  const Context& context_;
  pb::GauntletTask& task_;
  pb::Thread thread_;
};

}  // namespace

Result<> discover(const Analyst& analyst, const knowledge::Retriever& retriever,
                  pb::GauntletTask& task) {
  const auto is_read = [&analyst](const pb::MethodFacts& facts) {
    return verdict::reads(analyst.tool(), facts.method());
  };
  int surveyed = 0;
  for (const pb::Lead& lead : task.leads()) {
    if (!std::ranges::any_of(lead.methods(), is_read)) continue;
    if (surveyed == kMaxLeads || task.table().claims_size() >= verdict::kMaxGauntletClaims) break;
    if (analyst.context().model.left() < kTokensForALead) {
      add_gap(analyst.tool(), fmt::format("Its tokens paid for {} of the best leads.", surveyed),
              *task.mutable_table());
      break;
    }
    ++surveyed;
    TRIPOD_TRY(Survey(analyst, lead, task).run(retriever));
  }
  return {};
}

}  // namespace tripod::agents
