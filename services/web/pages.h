// The pages that a browser shows.
#pragma once

#include "web/routes.h"

namespace tripod::web {

void add_pages(Routes& routes);

}  // namespace tripod::web
