// The requests that only read the store.
#pragma once

#include "store/tables.h"

namespace tripod::coordinator {

// Long lists come a page at a time, so that no request holds up the daemon's loop.
Result<pb::Reply> look_up(const store::Store& store, const pb::Request& request);

}  // namespace tripod::coordinator
