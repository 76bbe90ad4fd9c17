#include "client/trace.h"

#include <set>

#include "base/split.h"
#include "base/text.h"
#include "proto/transcript.pb.h"
#include "render/words.h"

namespace tripod::client {
namespace {

// Every line is indented, so that neither a sample nor a model can forge a heading.
std::string section(std::string_view title, std::string_view body) {
  if (body.empty()) return "";
  std::string text = fmt::format("  {}:\n", printable(title));
  for (const std::string_view line : split(body, '\n')) {
    text += line.empty() ? "\n" : "    " + printable(line) + '\n';
  }
  return text;
}

std::string heading(std::size_t number, const pb::RecordedCall& call) {
  const pb::Usage& usage = call.usage();
  const std::string source =
      call.replayed_from().empty()
          ? fmt::format("{:.1f} s", call.milliseconds() / 1000.0)
          : "replayed from the record of " + render::short_hash(call.replayed_from());
  return printable(fmt::format("Call {}: {}{}, {}; {} + {} tokens, {}", number, call.agent(),
                               call.lead() == 0 ? "" : fmt::format(" of lead {}", call.lead()),
                               pb::RecordedCall::Outcome_Name(call.outcome()),
                               usage.prompt_tokens(), usage.completion_tokens(), source)) +
         '\n';
}

std::string trace_text(const pb::Trace& trace) {
  std::string text = fmt::format("Model calls for {}\n", printable(trace.sha256()));
  std::set<std::string_view> shown;
  std::string_view served;
  for (std::size_t number = 0; const pb::RecordedCall& call : trace.calls()) {
    text += '\n' + heading(++number, call);
    if (!call.served().empty() && std::exchange(served, call.served()) != call.served()) {
      text += section("model", call.served() + " at " + call.url());
    }
    for (const pb::ChatMessage& message : call.messages()) {
      const bool is_last = &message == &*call.messages().rbegin();
      if (shown.insert(message.content()).second || is_last) {
        text += section(message.role(), message.content());
      } else {
        text += fmt::format("  {}: as above\n", printable(message.role()));
      }
    }
    text += section("reasoning", call.reasoning()) + section("reply", call.reply()) +
            section("not used", call.problem());
    shown.insert(call.reply());
  }
  return text;
}

}  // namespace

Result<> show_trace(Session& session, const pb::Report& report) {
  pb::TraceWanted wanted;
  wanted.set_sha256(report.sample().sha256());
  wanted.set_transcript(report.usage().transcript());
  const pb::Trace trace = TRIPOD_TRY(session.ask<pb::Trace>(wanted));
  if (trace.calls().empty()) {
    Output::note(render::short_hash(wanted.sha256()) + ": no model call is recorded");
  }
  session.output().record(trace, trace.calls().empty() ? "" : trace_text(trace));
  return {};
}

}  // namespace tripod::client
