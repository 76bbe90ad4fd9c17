// The data directory, and the version of what it holds.
#pragma once

#include <filesystem>

#include "base/result.h"

namespace tripod::store {

// Raised whenever a program that knows only the format before would misread a store.
inline constexpr unsigned kFormat = 1;

// Creates the data directory if it is missing. One in a newer format is refused, and left as it is.
Result<> prepare_data_dir(const std::filesystem::path& data_dir);

// Durably makes `path` and its missing parents, open to their owner alone.
Result<> make_directories(const std::filesystem::path& path);

// Makes the names in a directory durable.
Result<> sync_directory(const std::filesystem::path& path);

}  // namespace tripod::store
