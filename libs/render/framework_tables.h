// An app's frameworks and packers, for a report and for an Answer.
#pragma once

#include "render/table.h"

namespace tripod::render {

// The frameworks with their signs, their scripts, and their bridges.
std::vector<Table> framework_tables(const List<pb::AppFramework>& frameworks,
                                    const std::string& sha256, const std::string& origin = "");

// Unless `complete`, it leaves out what comes with the framework, and the tail of each list.
void put_frameworks(Page& page, const List<pb::AppFramework>& frameworks, bool complete);

}  // namespace tripod::render
