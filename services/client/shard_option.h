// --shard, which splits one run among machines.
#pragma once

#include "base/settings.h"
#include "proto/task.pb.h"

namespace tripod::client {

// "I/N", with I from 0. In place of I, "auto" is the index of this pod in a Kubernetes Indexed Job,
// or of this task in a Slurm array, which also knows N.
Result<pb::Shard> parse_shard(std::string_view typed, const Environment& environment);

}  // namespace tripod::client
