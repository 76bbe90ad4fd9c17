// `tripod ask`: an Explorer and a Reviewer on the analyst's own questions.
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "base/text.h"
#include "client/commands.h"
#include "client/records.h"
#include "proto/conversation.pb.h"
#include "store/timestamp.h"

namespace tripod::client {
namespace {

struct AskRequest {
  std::string hash;
  std::vector<std::string> words;
  bool forget = false;
  bool history = false;
};

std::string question_in(std::string_view line) {
  constexpr std::string_view kSpace = " \t\r\n";
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  line.remove_prefix(std::min(line.find_first_not_of(kSpace), line.size()));
  return to_utf8(line.substr(0, line.find_last_not_of(kSpace) + 1));
}

std::string describe_accepted(const pb::Finding& finding) {
  std::string text =
      fmt::format("Verified, and added to the report: {} ({})\n", printable(finding.title()),
                  pb::Finding::Severity_Name(finding.severity()));
  if (!finding.summary().empty()) text += fmt::format("  {}\n", printable(finding.summary()));
  for (const pb::Evidence& cited : finding.evidence()) {
    text += fmt::format("  {} @{}\n    {}\n", printable(cited.method()), cited.offset(),
                        printable(cited.code()));
  }
  for (const pb::Technique& technique : finding.techniques()) {
    text += fmt::format("  {} {}\n", printable(technique.id()), printable(technique.name()));
  }
  return text;
}

std::string describe(const pb::Exchange& exchange) {
  const pb::Finding& finding = exchange.finding();
  const std::string why =
      finding.reviews().empty() ? "" : printable(finding.reviews().rbegin()->reason());
  const std::string said = exchange.answer().empty() ? "" : printable(exchange.answer()) + "\n";
  switch (exchange.outcome()) {
    case pb::Reading::accepted:
      return said + describe_accepted(finding);
    case pb::Reading::ordinary:
      return said + "No claim was made, so this is the model's word alone.\n";
    case pb::Reading::rejected:
      return fmt::format("{}Its claim was rejected. {}\n", said, why);
    default:
      return why + "\n";
  }
}

class Dialogue {
 public:
  Dialogue(Session& session, const std::string& sha256, bool forget) : session_(session) {
    request_.set_sha256(sha256);
    request_.set_forget(forget);
    *request_.mutable_model() = session.settings().model();
    request_.mutable_model()->clear_key();
  }

  Result<> print_history() {
    for (const pb::Conversation past = TRIPOD_TRY(settle({}));
         const pb::Exchange& exchange : past.exchanges()) {
      session_.output().record(
          exchange, fmt::format("> {}\n{}\n", printable(exchange.question()), describe(exchange)));
    }
    return {};
  }

  Result<> ask(const std::string& question) {
    request_.set_asked(store::timestamp());
    const pb::Conversation after = TRIPOD_TRY(settle(question));
    request_.set_forget(false);
    if (after.exchanges().empty() || after.exchanges().rbegin()->asked() != request_.asked()) {
      return fail("the question went unanswered: {}", after.job().reason());
    }
    const pb::Exchange& exchange = *after.exchanges().rbegin();
    session_.output().record(exchange, describe(exchange));
    if (exchange.outcome() >= pb::Reading::no_reply) session_.output().raise_status(kExitError);
    return {};
  }

  // A question on each line of the standard input.
  Result<> converse() {
    const bool is_typed = isatty(STDIN_FILENO) != 0;
    if (is_typed && !request_.forget()) TRIPOD_TRY(print_history());
    if (is_typed) Output::note("type a question, or Ctrl-D to leave; the conversation is kept");
    for (std::string line; !session_.output().is_broken();) {
      if (is_typed) std::cerr << "> ";
      if (!std::getline(std::cin, line)) break;
      const std::string question = question_in(line);
      if (question.empty()) continue;
      if (const Result<> asked = ask(question); !asked)
        session_.output().error(asked.error().message);
    }
    return {};
  }

 private:
  // Asks `question`, if there is one, and waits until the job has ended or its backend is down.
  Result<pb::Conversation> settle(const std::string& question) {
    request_.set_question(question);
    pb::Conversation conversation = TRIPOD_TRY(session_.ask<pb::Conversation>(request_));
    if (conversation.job().state() != pb::Job::running) return conversation;
    pb::Request wait;
    wait.set_wait(conversation.job().id());
    const pb::JobStatus ended = TRIPOD_TRY(session_.call(wait)).job();
    request_.clear_question();
    conversation = TRIPOD_TRY(session_.ask<pb::Conversation>(request_));
    *conversation.mutable_job() = ended;
    return conversation;
  }

  Session& session_;
  pb::ConversationRequest request_;
};

Result<> ask(Session& session, const AskRequest& request) {
  if (session.settings().model().url().empty()) {
    return fail("questions need a model: give --model-url, or run 'tripod model pull'");
  }
  const std::string question = question_in(fmt::to_string(fmt::join(request.words, " ")));
  if (question.empty() && !request.words.empty()) return fail("the question is empty");
  if (request.history && (request.forget || !question.empty())) {
    return fail("--history takes no question, and no --new");
  }
  const pb::Report report = TRIPOD_TRY(find_report(session, request.hash));
  Dialogue dialogue(session, report.sample().sha256(), request.forget);
  if (request.history) return dialogue.print_history();
  return question.empty() ? dialogue.converse() : dialogue.ask(question);
}

}  // namespace

Action ask_command(Options& options) {
  auto& request = options.keep<AskRequest>();
  options.text("SHA256", request.hash, "", "The sample, by its hash or its first few digits")
      .required();
  options.list("QUESTION", request.words, "", "Without one, each line of the input is a question");
  options.flag("--new", request.forget, "Start a new conversation; accepted findings stay");
  options.flag("--history", request.history, "Print the conversation so far, and ask nothing");
  return [&request](Session& session) { return ask(session, request); };
}

}  // namespace tripod::client
