// `tripod ask`: an Explorer and a Reviewer on the analyst's own questions.
#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "base/settings.h"
#include "base/text.h"
#include "base/trim.h"
#include "client/chosen_model.h"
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

std::string question_in(std::string_view line) { return to_utf8(trim(line)); }

std::string describe(const pb::Exchange& exchange) {
  return render::terminal(exchange, render::stdout_style());
}

class Dialogue {
 public:
  Dialogue(Session& session, pb::ConversationRequest request)
      : session_(session), request_(std::move(request)) {}

  Result<> print_history() {
    const pb::Conversation past = TRIPOD_TRY(settle({}));
    if (past.exchanges().empty()) Output::note("this model has been asked nothing about it yet");
    for (const pb::Exchange& exchange : past.exchanges()) {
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
      return fail("the question went unanswered: {}; 'tripod doctor' checks the backend",
                  after.job().reason());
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
    std::string told;
    const auto progress = [&](const pb::JobStatus& job) {
      if (std::exchange(told, job.reason()) != job.reason()) Output::note("the question " + told);
    };
    const pb::JobStatus ended =
        TRIPOD_TRY(TRIPOD_TRY(session_.connection())->call(wait, progress)).job();
    request_.clear_question();
    conversation = TRIPOD_TRY(session_.ask<pb::Conversation>(request_));
    *conversation.mutable_job() = ended;
    return conversation;
  }

  Session& session_;
  pb::ConversationRequest request_;
};

Result<> ask(Session& session, const AskRequest& request, bool rules_only) {
  const std::string question = question_in(fmt::to_string(fmt::join(request.words, " ")));
  if (question.empty() && !request.words.empty()) return fail("the question is empty");
  if (request.history && (request.forget || !question.empty())) {
    return fail("--history takes no question, and no --new");
  }
  pb::ConversationRequest opening;
  *opening.mutable_model() = TRIPOD_TRY(chosen_model(session, rules_only));
  if (opening.model().url().empty()) {
    return fail("questions need a model: give --model-url, or run 'tripod model pull'");
  }
  opening.set_sha256(TRIPOD_TRY(find_report(session, request.hash)).sample().sha256());
  opening.set_forget(request.forget);
  Dialogue dialogue(session, std::move(opening));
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
  return [&request, &flags = options.flags()](Session& session) {
    return ask(session, request, flags.model_url == "");
  };
}

}  // namespace tripod::client
