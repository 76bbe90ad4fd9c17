// The part of the Bundle that lists what each method uses.
#pragma once

#include "extract/catalogue.h"
#include "extract/citations.h"

namespace tripod::extract {

// The methods that a bounded Bundle has room for, the app's own reachable ones first. Each is the
// run of `uses` in one method. What is left out is a gap.
std::vector<std::span<const CatalogueUse>> choose_methods(LoadedApp& app,
                                                          std::span<const CatalogueUse> uses);

// All but the routes.
pb::MethodFacts describe_method(LoadedApp& app, Citations& citations,
                                std::span<const CatalogueUse> uses);

}  // namespace tripod::extract
