// Finding stored reports through the index.
#pragma once

#include "proto/search.pb.h"
#include "store/store.h"

namespace tripod::records {

// Labels and techniques are those that readers see: with allowances and an analyst's verdict. The
// time that it takes depends on the page and on the lists that it crosses, and not on the reports.
Result<pb::SearchPage> search(const store::Store& store, const pb::Search& request);

}  // namespace tripod::records
