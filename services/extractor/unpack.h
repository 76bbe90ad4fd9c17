// Moving a feed's members from a confined child into the sample store.
#pragma once

#include "extractor/child.h"

namespace tripod::extractor {

// One page of members, of the task's shard. A member that crashes or stalls the child gets that as
// its error and ends the page, with `reusable` false.
Outcome<pb::Unpacked> unpack(Child& child, const pb::UnpackTask& task,
                             const std::filesystem::path& data_dir, bool& reusable);

}  // namespace tripod::extractor
