#include "verdict/tool_check.h"

#include <algorithm>
#include <map>

#include "base/split.h"

namespace tripod::verdict {
namespace {

constexpr std::size_t kMaxMethods = 8;

// Tripod names what a reflective call reaches, and the tools name the call itself.
bool calls_another(std::string_view instruction, std::string_view api) {
  const auto [name, prototype] = split_once(split_once(api, ";->").second, "(");
  const bool is_reflective = instruction.find("Ljava/lang/reflect/") != instruction.npos ||
                             instruction.find("Ljava/lang/Class;") != instruction.npos;
  if (prototype.empty() || !instruction.starts_with("invoke-") || is_reflective ||
      instruction.starts_with("invoke-custom") || instruction.starts_with("invoke-polymorphic")) {
    return false;
  }
  // As baksmali writes it, and as dexdump does.
  return instruction.find(fmt::format(";->{}(", name)) == instruction.npos &&
         instruction.find(fmt::format(";.{}:(", name)) == instruction.npos;
}

pb::Vote vote_at(pb::Vote::Decision decision, const pb::Evidence& place, std::string_view code,
                 std::string reason) {
  pb::Vote vote;
  vote.set_decision(decision);
  vote.set_reason(std::move(reason));
  vote.mutable_at()->set_method(place.method());
  vote.mutable_at()->set_offset(place.offset());
  vote.mutable_at()->set_address(place.address());
  vote.mutable_at()->set_code(std::string(code));
  return vote;
}

pb::Vote check_place(const pb::ToolInfo& tool, const pb::Evidence& place,
                     const pb::MethodCode& listed) {
  if (!listed.problem().empty()) {
    return vote_at(pb::Vote::abstain, place, {}, fmt::format("No listing: {}.", listed.problem()));
  }
  if (!tool.has_addresses()) return vote_at(pb::Vote::confirm, place, {}, "It lists the method.");
  const auto line = std::ranges::find_if(listed.lines(), [&place](const pb::CodeLine& each) {
    return !each.structural() && each.offset() == place.offset();
  });
  if (line == listed.lines().end()) {
    // Data among native instructions can put a tool out of step, through no fault of the claim.
    return vote_at(tool.native() ? pb::Vote::abstain : pb::Vote::reject, place, {},
                   "No instruction starts there.");
  }
  if (calls_another(line->text(), place.api())) {
    return vote_at(pb::Vote::reject, place, line->text(),
                   fmt::format("The instruction there is no call of {}.", place.api()));
  }
  return vote_at(pb::Vote::confirm, place, line->text(), "It shows the cited instruction.");
}

Result<std::vector<pb::ToolInfo>> ask_for_tools(const std::string& name, const Ask& ask) {
  pb::Query query;
  query.set_kind(pb::Query::tools);
  query.set_tool(name);
  const pb::Answer answer = TRIPOD_TRY(ask(query));
  if (!answer.error().empty()) return fail("{}", answer.error());
  return std::vector(answer.tools().begin(), answer.tools().end());
}

}  // namespace

Result<std::vector<pb::ToolInfo>> tools_of(const Ask& ask) { return ask_for_tools({}, ask); }

Result<std::string> problem_of(const pb::ToolInfo& tool, const Ask& ask) {
  const std::vector<pb::ToolInfo> tried = TRIPOD_TRY(ask_for_tools(tool.name(), ask));
  if (tried.size() != 1) return fail("the extractor did not try {}", tool.name());
  return tried[0].problem();
}

Result<std::optional<pb::Vote>> check_with(const pb::ToolInfo& tool, const pb::Finding& finding,
                                           const Ask& ask) {
  std::optional<pb::Vote> best;
  std::map<std::pair<std::string, std::string>, pb::Answer> listings;
  for (const pb::Evidence& place : cited_code(finding)) {
    const std::pair key(place.origin(), place.method());
    if (!reads(tool, place.method())) continue;
    if (!listings.contains(key)) {
      if (listings.size() == kMaxMethods) continue;
      pb::Query query;
      query.set_kind(pb::Query::tool_code);
      query.set_tool(tool.name());
      query.set_origin(place.origin());
      query.set_subject(place.method());
      listings[key] = TRIPOD_TRY(ask(query));
    }
    // A declaration with no code, or a string that no code uses.
    if (listings[key].methods().empty()) continue;
    pb::Vote vote = check_place(tool, place, listings[key].methods(0));
    vote.set_tool(tool.name());
    if (!best || vote.decision() > best->decision()) best = std::move(vote);
  }
  return best;
}

}  // namespace tripod::verdict
