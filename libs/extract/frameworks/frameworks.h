// An app's frameworks in its Bundle and in the answers to Queries.
#pragma once

#include "extract/catalogue.h"
#include "extract/frameworks/bridges.h"

namespace tripod::extract {

// With the app's packers. `uses` are those of its Dalvik code.
std::vector<pb::AppFramework> describe_frameworks(LoadedApp& app,
                                                  std::span<const CatalogueUse> uses);

// Adds those, what their scripts hold, and a gap for the logic that was not read.
void add_framework_facts(LoadedApp& app, std::span<const CatalogueUse> uses, pb::Bundle& bundle);
void add_script_indicators(LoadedApp& app, pb::Bundle& bundle);

// Answers a Query about a script, or adds to what `ask_app` gives.
Result<pb::Answer> answer_with_scripts(LoadedApp& app, const pb::Query& query,
                                       const std::function<Result<pb::Answer>()>& ask_app);

}  // namespace tripod::extract
