// The main loop of a confined child.
#pragma once

#include <functional>

#include "base/result.h"
#include "proto/extractor.pb.h"

namespace tripod::extractor {

// Sends a reply to the broker, and ends the process if the broker has gone.
using Reply = std::function<void(const pb::ChildReply&)>;
using Handler = std::function<void(const pb::ChildRequest&, const Reply&)>;

// Confines the process, and only then calls `start`, which may read kSampleFd. If that fails, its
// error is the reply to every request.
[[noreturn]] void serve(int argc, char** argv,
                        const std::function<Result<Handler>(const pb::ChildSetup&)>& start);

}  // namespace tripod::extractor
