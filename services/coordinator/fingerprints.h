// The log of fingerprints that `tripod similar` searches.
#pragma once

#include "coordinator/office.h"

namespace tripod::coordinator {

void open_fingerprints(const Office& office);

}  // namespace tripod::coordinator
