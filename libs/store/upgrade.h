// Bringing a store of an older format up to date.
#pragma once

#include "store/store.h"

namespace tripod::store {

// Indexes what format 1 did not. It may be interrupted, and repeated.
Result<> upgrade(Store& store);

}  // namespace tripod::store
