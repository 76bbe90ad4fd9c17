// Putting files into the store and the queue.
#pragma once

#include <optional>

#include "client/inputs.h"
#include "client/scan.h"

namespace tripod::client {

class Submitter {
 public:
  // What became of one file.
  struct Outcome {
    std::optional<pb::Receipt> receipt;
    std::string error;  // With neither, it belongs to another shard.
    bool full = false;  // The error is the disk's, and every later file would meet it too.
  };

  Submitter(Session& session, const ScanRequest& request) : session_(session), request_(request) {}

  // The bytes and the job are durable on return. An Error ends the run.
  Result<Outcome> submit(const Input& input);

 private:
  enum class Share { kNone, kWhole, kSomeMembers };

  Result<Share> share_of(int fd) const;
  Result<> use_record_as_asked(const pb::Welcome& daemon, pb::Submission& submission) const;
  Result<pb::Receipt> enqueue(const Input& input, const pb::Sample& sample, Share share);

  Session& session_;
  const ScanRequest& request_;
  pb::Settings settings_ = session_.settings();  // With the daemon's reserve, if we set none.
  bool met_daemon_ = false;
};

}  // namespace tripod::client
