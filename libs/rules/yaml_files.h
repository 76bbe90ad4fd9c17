// Finding the files of an overrides folder.
#pragma once

#include <filesystem>
#include <vector>

#include "base/result.h"

namespace tripod::rules {

// The files with one of `extensions` at any depth under `top`, sorted, hidden ones aside. None if
// `top` is empty or not there.
Result<std::vector<std::filesystem::path>> files_under(
    const std::filesystem::path& top, std::initializer_list<std::string_view> extensions);

// The .yaml and .yml files_under `overrides`/`folder`.
// None if `overrides` is empty or has no such folder.
Result<std::vector<std::filesystem::path>> yaml_files(const std::filesystem::path& overrides,
                                                      const std::filesystem::path& folder);

}  // namespace tripod::rules
