// tripod-extractor-feed: the confined process that unpacks one feed archive. It is a program of its
// own because libzip comes only as a shared library, which every sample would pay to load.
#include <cstdlib>

#include "archive/feed.h"
#include "extractor/contract.h"
#include "extractor/serve.h"

namespace tripod::extractor {
namespace {

class ReplySink : public archive::Feed::Sink {
 public:
  explicit ReplySink(const Reply& send) : send_(send) {}

  void write(Bytes bytes) override {
    reply_.mutable_data()->assign(as_text(bytes));
    send_(reply_);
  }

  void restart() override {
    reply_.set_restart(true);
    send_(reply_);
  }

 private:
  const Reply& send_;
  pb::ChildReply reply_;
};

Result<Handler> open_feed(const pb::ChildSetup& setup) {
  auto feed = std::make_shared<archive::Feed>(TRIPOD_TRY(
      archive::Feed::open(kSampleFd, {setup.passwords().begin(), setup.passwords().end()})));
  return [feed](const pb::ChildRequest& request, const Reply& send) {
    pb::ChildReply reply;
    if (request.has_member()) {
      reply.set_member_name(feed->name(request.member()));
      send(reply);
      ReplySink sink(send);
      const Result<> read = feed->read(request.member(), sink);
      reply.set_member_end(read ? "" : read.error().message);
    } else {
      reply.set_member_count(feed->size());
    }
    send(reply);
  };
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) {
  // libzip converts every entry's time, and glibc would try /etc/localtime for each.
  setenv("TZ", "UTC0", 1);
  tripod::extractor::serve(argc, argv, tripod::extractor::open_feed);
}
