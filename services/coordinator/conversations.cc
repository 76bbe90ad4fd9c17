#include "coordinator/conversations.h"

#include "jobs/conversation.h"
#include "jobs/gauntlet.h"
#include "jobs/tasks.h"
#include "rules/leads.h"
#include "store/reports.h"

namespace tripod::coordinator {
namespace {

Result<> check_analysed(const Office& office, const std::string& sha256) {
  if (TRIPOD_TRY(office.store.get(store::kListings, sha256)).revision() != 0) return {};
  return fail("the sample has no report yet; scan it first");
}

Result<pb::Conversation> converse(const Office& office, const pb::ConversationRequest& request) {
  TRIPOD_TRY(check_analysed(office, request.sha256()));
  if (!request.question().empty()) office.changed(TRIPOD_TRY(office.ledger.ask(request)));
  const std::string id = jobs::conversation_id(request.sha256(), request.model());
  return jobs::conversation_of(TRIPOD_TRY(office.store.get(store::kJobs, id)));
}

Result<pb::Lead> find_facts(const Office& office, const pb::ClaimFactsRequest& request) {
  TRIPOD_TRY(check_analysed(office, request.sha256()));
  const pb::Bundle bundle = TRIPOD_TRY(office.store.get(store::kBundles, request.sha256()));
  pb::Lead lead;
  lead.set_origin(request.origin());
  rules::widen_lead(bundle, request.claim(), lead);
  return lead;
}

Result<pb::Report> keep(const Office& office, const pb::KeepExchangeRequest& request) {
  TRIPOD_TRY(check_analysed(office, request.sha256()));
  TRIPOD_TRY(office.ledger.keep_exchange(request.sha256(), request.exchange()));
  return store::read_report(office.store, request.sha256(), 0);
}

Result<pb::Bundle> find_bundle(const Office& office, const pb::BundleRequest& request) {
  TRIPOD_TRY(check_analysed(office, request.sha256()));
  pb::Bundle bundle = TRIPOD_TRY(office.store.get(store::kBundles, request.sha256()));
  if (!bundle.has_sample()) return fail("the sample's facts are not in the store; scan it again");
  return bundle;
}

Result<pb::AuditProgress> audit(const Office& office, const pb::AuditRequest& request) {
  TRIPOD_TRY(check_analysed(office, request.sha256()));
  if (request.model().url().empty()) return fail("the tools' analysts need a model");
  if (request.start()) office.changed(TRIPOD_TRY(office.ledger.audit(request)));
  const pb::Job job = TRIPOD_TRY(office.store.get(store::kJobs, jobs::audit_id(request)));
  pb::AuditProgress progress;
  *progress.mutable_job() = jobs::status_of(job);
  *progress.mutable_table() = job.gauntlet();
  *progress.mutable_usage() = job.usage();
  return progress;
}

}  // namespace

void open_conversations(const Office& office) {
  Desk& desk = office.clients;
  desk.serve<pb::ConversationRequest>(
      [&office](const auto& asked) { return converse(office, asked); });
  desk.serve<pb::ClaimFactsRequest>(
      [&office](const auto& asked) { return find_facts(office, asked); });
  desk.serve<pb::KeepExchangeRequest>([&office](const auto& asked) { return keep(office, asked); });
  desk.serve<pb::BundleRequest>(
      [&office](const auto& asked) { return find_bundle(office, asked); });
  desk.serve<pb::AuditRequest>([&office](const auto& asked) { return audit(office, asked); });
}

}  // namespace tripod::coordinator
