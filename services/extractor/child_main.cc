// tripod-extractor-child: the confined process that parses one sample.
#include "extract/session.h"
#include "extractor/contract.h"
#include "extractor/serve.h"

namespace tripod::extractor {
namespace {

Result<Handler> load_sample(const pb::ChildSetup& setup) {
  auto session =
      std::make_shared<extract::Session>(TRIPOD_TRY(Buffer::map(kSampleFd)), setup.catalogue());
  return [session](const pb::ChildRequest& request, const Reply& send) {
    pb::ChildReply reply;
    if (request.has_query()) {
      *reply.mutable_answer() = session->answer(request.query());
    } else if (request.has_identify()) {
      reply.mutable_extraction()->set_feed(session->is_feed());
    } else {
      *reply.mutable_extraction() = session->extract();
    }
    send(reply);
  };
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) {
  tripod::extractor::serve(argc, argv, tripod::extractor::load_sample);
}
