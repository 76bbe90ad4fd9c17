// `tripod allow`: silencing false alarms.
#include "base/text.h"
#include "client/commands.h"
#include "client/records.h"

namespace tripod::client {
namespace {

struct AllowRequest {
  std::string action;
  Hashes targets;
  std::string rule;
  std::string reason;
  std::string expires;
};

// A refusal concerns only `subject`.
void ask(Session& session, const pb::Request& request, const std::string& subject) {
  const Result<pb::Reply> reply = session.call(request);
  if (!reply) return session.output().error(subject + ": " + reply.error().message);
  for (const pb::Allowance& allowance : reply->allowances()) session.output().allowance(allowance);
}

Result<> add(Session& session, const AllowRequest& wanted) {
  if (wanted.targets.empty() || wanted.rule.empty() || wanted.reason.empty() ||
      wanted.expires.empty()) {
    return fail("allow add needs a sample's hash, --rule, --reason and --expires");
  }
  pb::Request request;
  pb::Allowance& allowance = *request.mutable_allow();
  allowance.set_rule(to_utf8(wanted.rule));
  allowance.set_reason(to_utf8(wanted.reason));
  allowance.set_expires(to_utf8(wanted.expires));
  return for_each_sample(session, wanted.targets, [&](const auto& jobs) -> Result<> {
    allowance.set_sample(jobs.front().sha256());
    ask(session, request, jobs.front().name());
    return {};
  });
}

Result<> remove_each(Session& session, const Hashes& ids) {
  if (ids.empty()) return fail("allow remove needs an id; 'tripod allow list' shows them");
  TRIPOD_TRY(session.connection());
  for (const std::string& id : ids) {
    pb::Request request;
    request.set_disallow(to_utf8(id));
    ask(session, request, id);
  }
  return {};
}

Result<> list_all(Session& session) {
  pb::Request request;
  request.set_allowances(true);
  const pb::Reply reply = TRIPOD_TRY(session.call(request));
  for (const pb::Allowance& allowance : reply.allowances()) session.output().allowance(allowance);
  if (reply.allowances().empty())
    Output::note("there are no allowances in " + session.settings().data_dir());
  return {};
}

Result<> allow(Session& session, const AllowRequest& request) {
  if (request.action == "add") return add(session, request);
  if (!request.rule.empty() || !request.reason.empty() || !request.expires.empty()) {
    return fail("--rule, --reason and --expires belong to 'allow add'");
  }
  if (request.action == "remove") return remove_each(session, request.targets);
  return request.targets.empty() ? list_all(session) : fail("allow list takes no arguments");
}

}  // namespace

Action allow_command(Options& options) {
  auto& request = options.keep<AllowRequest>();
  options.text("ACTION", request.action, "", "add, list or remove")
      .one_of({"add", "list", "remove"})
      .required();
  options.list("TARGET", request.targets, "",
               "For add: the hash of a sample of that signer and package. For remove: an id");
  options.text("--rule", request.rule, "ID", "The rule that raises the false alarm").single();
  options.text("--reason", request.reason, "TEXT", "Why it is false; reports show this");
  options.text("--expires", request.expires, "WHEN",
               "Days, as 90d, or a date in UTC, as 2030-06-30");
  return [&request](Session& session) { return allow(session, request); };
}

}  // namespace tripod::client
