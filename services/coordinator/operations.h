// The features by which tripodd is watched from outside. An Error is a setting that cannot be used.
#pragma once

#include "coordinator/office.h"

namespace tripod::coordinator {

// Health, metrics, the webhook and the HTTP ports.
Result<> open_operations(const Office& office);

Result<> open_web(const Office& office);

}  // namespace tripod::coordinator
