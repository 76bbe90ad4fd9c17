// The hashes besides SHA-256 by which feeds and analysts name a sample.
#pragma once

#include <future>

#include "base/buffer.h"
#include "proto/app.pb.h"

namespace tripod::extract {

// A Sample with only `md5` and `sha1`. Those of a large file are computed beside the caller's work.
std::future<pb::Sample> other_hashes(Buffer content);

}  // namespace tripod::extract
