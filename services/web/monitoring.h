// /healthz, /readyz and /metrics.
#pragma once

#include "web/routes.h"

namespace tripod::web {

void add_monitoring(Routes& routes);

// A probe needs no token, and so learns no more than yes or no.
bool is_probe(const Request& request);

}  // namespace tripod::web
