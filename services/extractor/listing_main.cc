// tripod-extractor-listing: the confined process that finds methods in an outside tool's output.
#include "base/buffer.h"
#include "extractor/contract.h"
#include "extractor/serve.h"
#include "extractor/tool_listing.h"

namespace tripod::extractor {
namespace {

Result<Handler> load_listing(const pb::ChildSetup& setup) {
  const Buffer output = TRIPOD_TRY(Buffer::map(kSampleFd));
  const auto listing = std::make_shared<ToolListing>(as_text(output.bytes()), setup.listing());
  return [output, listing](const pb::ChildRequest& request, const Reply& send) {
    pb::ChildReply reply;
    *reply.mutable_answer()->add_methods() = listing->find(request.query().subject());
    send(reply);
  };
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) {
  tripod::extractor::serve(argc, argv, tripod::extractor::load_listing);
}
