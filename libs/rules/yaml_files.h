// Finding the files of an overrides folder.
#pragma once

#include <filesystem>
#include <vector>

#include "base/result.h"

namespace tripod::rules {

// The .yaml and .yml files at any depth under `overrides`/`folder`, sorted, hidden ones aside.
// None if `overrides` is empty or has no such folder.
Result<std::vector<std::filesystem::path>> yaml_files(const std::filesystem::path& overrides,
                                                      const std::filesystem::path& folder);

}  // namespace tripod::rules
