// The data directory, and the version of what it holds.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/result.h"

namespace tripod::store {

// Raised whenever a program that knows only the format before would misread a store.
inline constexpr unsigned kFormat = 2;

// Creates the data directory if it is missing. One in another format is refused, and left as it is.
Result<> prepare_data_dir(const std::filesystem::path& data_dir);

// 0 if none is recorded. Any but kFormat is an Error.
Result<unsigned> read_format(const std::filesystem::path& data_dir);

std::filesystem::path database_path(const std::filesystem::path& data_dir);

// Where a whole, restored database waits for the store to be opened again.
std::filesystem::path restored_path(const std::filesystem::path& data_dir);

// Puts such a database in place, if there is one. The one that it replaces is kept beside it.
Result<> adopt_restored(const std::filesystem::path& data_dir);

// Durably replaces a small file. A reader sees the old bytes or the new.
Result<> replace_file(const std::filesystem::path& path, std::string_view bytes);

// Durably makes `path` and its missing parents, open to their owner alone.
Result<> make_directories(const std::filesystem::path& path);

// Makes the names in a directory durable.
Result<> sync_directory(const std::filesystem::path& path);

}  // namespace tripod::store
