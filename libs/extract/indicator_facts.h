// The part of the Bundle that lists indicators.
#pragma once

#include "extract/citations.h"

namespace tripod::extract {

void add_indicators(LoadedApp& app, Citations& citations, pb::Bundle& bundle);

}  // namespace tripod::extract
