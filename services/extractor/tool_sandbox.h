// The sandbox of an outside tool, which unlike our own children must open files, start programs
// and, if it runs on a JVM, make code.
#pragma once

#include <filesystem>

#include "base/result.h"
#include "proto/extractor.pb.h"

namespace tripod::extractor {

// The most that a tool may write, in all.
inline constexpr std::uint64_t kMaxToolOutputBytes = std::uint64_t{2} << 30;

// Leaves this process, and all that it starts, the system's programs and libraries and the tool's
// installation to read and run, and `work` to write in. They get no socket, no capability, and no
// way out of their process group. After an error the process must run no tool.
Result<> confine_tool(const pb::JailPlan& plan, const std::filesystem::path& work);

}  // namespace tripod::extractor
