// `tripod knowledge`.
#pragma once

#include <string>

#include "base/result.h"
#include "tools/context.h"

namespace tripod::tools {

inline constexpr const char* kMobileBundleUrl =
    "https://raw.githubusercontent.com/mitre-attack/attack-stix-data/master/mobile-attack/"
    "mobile-attack.json";

// Each replaces the import in the data directory, or on an error leaves it as it was. `version`, if
// not empty, stands in for the bundle's own.
Result<> import_knowledge(const Context& context, const std::string& file,
                          const std::string& version);
Result<> update_knowledge(const Context& context, const std::string& url,
                          const std::string& version);

// Goes back to the built-in catalogue.
Result<> reset_knowledge(const Context& context);

Result<> knowledge_status(const Context& context);
Result<> search_knowledge(const Context& context, const std::string& text);

// Scores retrieval with and without the bundle in `file`, and stores nothing.
Result<> benchmark_knowledge(const Context& context, const std::string& file);

}  // namespace tripod::tools
