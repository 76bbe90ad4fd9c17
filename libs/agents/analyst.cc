#include "agents/analyst.h"

#include <map>

#include "agents/describe.h"
#include "base/split.h"
#include "verdict/tool_check.h"

namespace tripod::agents {
namespace {

constexpr std::string_view kRemark = "; Tripod reads: ";
constexpr std::size_t kMaxFeedbackBytes = 2000;

// A disassembler shows addresses where the strings and imports are meant.
void add_remarks(const pb::MethodCode& ours, pb::MethodCode& theirs) {
  std::map<std::uint32_t, std::string_view> remarks;
  for (const pb::CodeLine& line : ours.lines()) {
    const std::string_view remark = split_once(line.text(), "  ; ").second;
    if (!remark.empty()) remarks[line.offset()] = remark;
  }
  for (pb::CodeLine& line : *theirs.mutable_lines()) {
    if (const auto found = remarks.find(line.offset()); found != remarks.end()) {
      *line.mutable_text() += fmt::format("  {}{}", kRemark, found->second);
    }
  }
}

}  // namespace

std::string Analyst::introduction() const {
  return fmt::format("Your tool is {}, which reads {}.{}\n", tool_.name(),
                     tool_.native() ? "native code" : "DEX code",
                     tool_.has_addresses() ? ""
                                           : " It shows no offsets, so its lines are numbered, "
                                             "and you cite a line's number as the offset.");
}

Result<pb::Answer> Analyst::list(pb::Query query, bool with_remarks) const {
  if (query.kind() != pb::Query::method) return pb::Answer();
  const pb::Query ordinary = query;
  query.set_kind(pb::Query::tool_code);
  query.set_tool(tool_.name());
  pb::Answer answer = TRIPOD_TRY(context_.ask(query));
  if (!tool_.native() || !tool_.has_addresses() || answer.methods().empty()) return answer;
  for (pb::CodeLine& line : *answer.mutable_methods(0)->mutable_lines()) {
    line.mutable_text()->insert(0, line.address() + "  ");
  }
  if (!with_remarks) return answer;
  for (const pb::Answer ours = TRIPOD_TRY(context_.ask(ordinary)); auto& code : ours.methods()) {
    if (code.method() == answer.methods(0).method()) add_remarks(code, *answer.mutable_methods(0));
  }
  return answer;
}

Result<std::string> Analyst::show(Excerpts code, std::size_t max_bytes) const {
  bool has_lines = false;
  TRIPOD_TRY(code.fetch([&](const pb::Query& query) -> Result<pb::Answer> {
    if (!verdict::reads(tool_, query.subject())) return pb::Answer();
    pb::Answer answer = TRIPOD_TRY(list(query, /*with_remarks=*/true));
    has_lines |= !answer.methods().empty() && !answer.methods(0).lines().empty();
    return answer;
  }));
  return has_lines ? section("Listing by " + tool_.name(), code.show(max_bytes)) : "";
}

Result<verdict::Problems> Analyst::verify(pb::Finding& finding, const std::string& origin) const {
  pb::Thread thread;
  thread.mutable_lead()->set_origin(origin);
  for (const pb::Evidence& cited : finding.evidence()) {
    pb::Evidence& quoted = *thread.mutable_claim()->add_evidence();
    quoted.set_method(llm::restore(cited.method()));
    quoted.set_offset(cited.offset());
    quoted.set_code(llm::restore(split_once(cited.code(), kRemark).first));
  }
  verdict::Problems problems = TRIPOD_TRY(verdict::verify_claim(
      thread, context_.resources.techniques,
      [this](const pb::Query& query) { return list(query, /*with_remarks=*/false); }));
  if (!problems.empty()) return problems;
  *finding.mutable_evidence() = thread.claim().evidence();
  for (pb::Evidence& cited : *finding.mutable_evidence()) {
    if (!tool_.native() || !tool_.has_addresses()) break;
    const std::string line = cited.code();
    const auto [address, instruction] = split_once(line, "  ");
    cited.set_address(std::string(address));
    cited.set_code(std::string(instruction));
  }
  return problems;
}

Result<llm::Reply> Analyst::ask(const std::string& name, const llm::Schema& schema,
                                std::vector<llm::Message> messages,
                                google::protobuf::Message& answer, const Check& check) const {
  for (int attempt = 0; attempt < 2; ++attempt) {
    answer.Clear();
    llm::Reply reply = TRIPOD_TRY(context_.model.ask(name, schema, messages, answer));
    if (reply.outcome != llm::Outcome::kAnswered) return reply;
    const verdict::Problems problems = TRIPOD_TRY(check());
    if (problems.empty()) return reply;
    llm::Fence feedback(kMaxFeedbackBytes);
    for (const std::string& problem : problems) feedback.line("{}", problem);
    messages.push_back({"assistant", llm::neutralise(reply.text)});
    messages.push_back({"user", "The verifier sent your reply back. Mend it.\n" + feedback.text()});
  }
  return llm::Reply{llm::Outcome::kMalformed, "twice, what it cited did not hold"};
}

}  // namespace tripod::agents
