// What the two programs that read a sample do with a request.
#pragma once

#include "extract/session.h"
#include "proto/extractor.pb.h"

namespace tripod::extractor {

pb::ChildReply answer(extract::Session& session, const pb::ChildRequest& request);

}  // namespace tripod::extractor
