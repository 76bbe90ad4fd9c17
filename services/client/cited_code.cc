#include "client/cited_code.h"

#include "proto/worker.pb.h"

namespace tripod::client {

Result<pb::Answer> put_query(Session& session, const std::string& sha256, const pb::Query& query) {
  pb::Question question;
  question.set_sha256(sha256);
  *question.mutable_query() = query;
  pb::Answer answer = TRIPOD_TRY(session.ask<pb::Answer>(question));
  if (!answer.error().empty()) return fail("{}", answer.error());
  return answer;
}

render::FetchMethod cited_code(Session& session) {
  return [&session](const std::string& sha256, const std::string& origin,
                    const std::string& method) -> Result<pb::MethodCode> {
    pb::Query query;
    query.set_kind(pb::Query::method);
    query.set_subject(method);
    query.set_origin(origin);
    pb::Answer answer = TRIPOD_TRY(put_query(session, sha256, query));
    for (pb::MethodCode& code : *answer.mutable_methods()) {
      if (code.method() == method) return std::move(code);
    }
    return pb::MethodCode();
  };
}

}  // namespace tripod::client
