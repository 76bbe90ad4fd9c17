// tripod-extractor-native: tripod-extractor-child, for a sample that is or holds native code.
#include "binary/support.h"
#include "extractor/answers.h"
#include "extractor/contract.h"
#include "extractor/serve.h"

namespace tripod::extractor {
namespace {

Result<Handler> load_sample(const pb::ChildSetup& setup) {
  const std::shared_ptr support = binary::make_support(setup.catalogue());
  auto session = std::make_shared<extract::Session>(TRIPOD_TRY(Buffer::map(kSampleFd)),
                                                    setup.catalogue(), support.get());
  return [support, session](const pb::ChildRequest& request, const Reply& send) {
    send(answer(*session, request));
  };
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) {
  tripod::extractor::serve(argc, argv, tripod::extractor::load_sample);
}
