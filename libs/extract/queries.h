// Answers Queries on one app.
#pragma once

#include "extract/loaded_app.h"
#include "extract/paging.h"

namespace tripod::extract {

// An error if the subject names nothing, with what to try instead.
Result<pb::Answer> answer_query(LoadedApp& app, const pb::Query& query);

}  // namespace tripod::extract
