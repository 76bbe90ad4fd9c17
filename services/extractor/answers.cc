#include "extractor/answers.h"

namespace tripod::extractor {

pb::ChildReply answer(extract::Session& session, const pb::ChildRequest& request) {
  pb::ChildReply reply;
  if (request.has_query()) {
    *reply.mutable_answer() = session.answer(request.query());
  } else if (request.has_identify()) {
    reply.mutable_extraction()->set_feed(session.is_feed());
  } else {
    *reply.mutable_extraction() = session.extract();
  }
  return reply;
}

}  // namespace tripod::extractor
