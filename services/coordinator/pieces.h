// What tripodd and a node agree on for moving files.
#pragma once

#include <filesystem>

#include "base/result.h"
#include "proto/node.pb.h"

namespace tripod::coordinator {

// Where a node keeps the overrides, below its data directory.
inline constexpr const char* kNodeOverrides = "overrides";

// The part of `file` that starts at the offset of `wanted`, or why it cannot be read.
pb::Piece read_piece(const std::filesystem::path& file, pb::Piece wanted);

}  // namespace tripod::coordinator
