#include "tools/save_finding.h"

#include "client/cited_code.h"
#include "knowledge/techniques.h"
#include "proto/conversation.pb.h"
#include "store/timestamp.h"
#include "verdict/threads.h"

namespace tripod::tools {

Result<Saved> save_finding(client::Session& session, const std::string& sha256,
                           const std::string& origin, const pb::Finding& claim,
                           const std::string& author) {
  if (claim.title().empty()) return Saved{{"The finding has no title."}};
  pb::ClaimFactsRequest facts;
  facts.set_sha256(sha256);
  facts.set_origin(origin);
  *facts.mutable_claim() = claim;
  pb::Thread thread;
  *thread.mutable_lead() = TRIPOD_TRY(session.ask<pb::Lead>(facts));
  *thread.mutable_claim() = claim;
  thread.mutable_claim()->set_proposed_by(author);
  thread.mutable_claim()->clear_disputed();
  for (const pb::Technique& technique : claim.techniques()) thread.add_retrieved(technique.id());

  const pb::Settings& settings = session.settings();
  const auto techniques =
      TRIPOD_TRY(knowledge::Techniques::load(settings.overrides(), settings.data_dir()));
  const verdict::Ask ask = [&](const pb::Query& query) {
    return client::put_query(session, sha256, query);
  };
  Saved saved{TRIPOD_TRY(verdict::verify_claim(thread, techniques, ask))};
  if (!saved.problems.empty()) return saved;
  *thread.add_reviews() = verdict::review_of({});

  pb::KeepExchangeRequest keep;
  keep.set_sha256(sha256);
  *keep.mutable_exchange() = verdict::exchange_of(thread);
  keep.mutable_exchange()->set_asked(store::timestamp());
  TRIPOD_TRY(session.ask<pb::Report>(keep));
  saved.finding = keep.exchange().finding();
  return saved;
}

}  // namespace tripod::tools
