// An app's data flows, as the Bundle and Queries give them.
#pragma once

#include "extract/catalogue.h"
#include "extract/citations.h"
#include "flow/flows.h"

namespace tripod::extract {

std::vector<flow::Flow> find_flows(LoadedApp& app, std::span<const CatalogueUse> uses);
// Only those in which private data goes out.
std::vector<flow::Flow> find_leaks(LoadedApp& app);

// All but the routes.
pb::Flow describe_flow(LoadedApp& app, Citations& citations, const flow::Flow& flow);

}  // namespace tripod::extract
