// tripod health, metrics, web and webhook.
#include "base/text.h"
#include "client/commands.h"
#include "client/session.h"
#include "proto/monitoring.pb.h"
#include "proto/webhook.pb.h"

namespace tripod::client {
namespace {

// These are about the daemon that runs, so they start none.
template <class Reply>
Result<Reply> ask_running(Session& session, const google::protobuf::MessageLite& request) {
  std::error_code unreadable;
  if (!std::filesystem::exists(session.settings().data_dir(), unreadable) && !unreadable) {
    return fail("no tripodd serves {}; start 'tripodd', or give its --data-dir",
                session.settings().data_dir());
  }
  return Session(session.settings(), session.output(), bus::Launch::kNever).ask<Reply>(request);
}

Result<> health(Session& session, bool only_live) {
  const auto health = TRIPOD_TRY(ask_running<pb::Health>(session, pb::HealthRequest()));
  std::string text = health.ready() ? "ready\n" : "not ready\n";
  for (const std::string& why : health.problems()) text += "problem: " + printable(why) + '\n';
  for (const std::string& why : health.warnings()) text += "warning: " + printable(why) + '\n';
  session.output().record(health, text);
  if (!health.ready() && !only_live) session.output().raise_status(kExitError);
  return {};
}

Result<> web(Session& session) {
  const Result<pb::WebLink> link = ask_running<pb::WebLink>(session, pb::WebLinkRequest());
  if (!link) return fail("{}; start 'tripodd --web' for the page", link.error().message);
  std::string text = link->url() + "?token=";
  for (const char c : link->token()) {
    text += c == '+' || c == '=' ? fmt::format("%{:X}", static_cast<int>(c)) : std::string(1, c);
  }
  session.output().record(*link, text + '\n');
  return {};
}

Result<> webhook(Session& session, const std::string& action) {
  pb::WebhookRequest request;
  pb::WebhookRequest::Action wanted = pb::WebhookRequest::status;
  pb::WebhookRequest::Action_Parse(action, &wanted);
  request.set_action(wanted);
  const auto status = TRIPOD_TRY(session.ask<pb::WebhookStatus>(request));
  std::string text = wanted == pb::WebhookRequest::test ? "The test event was taken.\n" : "";
  text +=
      fmt::format("Receiver  {}\nWaiting   {}{}\n",
                  status.receiver().empty() ? "none" : printable(status.receiver()),
                  status.waiting(), status.oldest().empty() ? "" : ", since " + status.oldest());
  if (!status.failure().empty()) text += "Failure   " + printable(status.failure()) + '\n';
  session.output().record(status, text);
  return {};
}

}  // namespace

Action health_command(Options& options) {
  auto& only_live = options.keep<bool>();
  options.flag("--live", only_live, "Exit with 0 if tripodd answers, ready or not");
  return [&](Session& session) { return health(session, only_live); };
}

Action metrics_command(Options& options) {
  options.formats = {"text"};
  return [](Session& session) -> Result<> {
    const auto metrics = TRIPOD_TRY(ask_running<pb::Metrics>(session, pb::MetricsRequest()));
    session.output().record(metrics, metrics.text());
    return {};
  };
}

Action web_command(Options& /*options*/) { return web; }

Action webhook_command(Options& options) {
  auto& action = options.keep<std::string>();
  options
      .text("ACTION", action, "",
            "status; test, which sends an event; or clear, which drops all that wait")
      .one_of({"status", "test", "clear"});
  return [&](Session& session) { return webhook(session, action); };
}

}  // namespace tripod::client
