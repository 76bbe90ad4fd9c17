// Queries on one image.
#pragma once

#include "base/result.h"
#include "binary/loaded_binary.h"
#include "proto/query.pb.h"

namespace tripod::binary {

// A function is written as LoadedBinary::name gives it, by its symbol alone, or by any address in
// it. The sections stand for files.
Result<pb::Answer> answer_query(LoadedBinary& binary, const pb::Query& query);

}  // namespace tripod::binary
