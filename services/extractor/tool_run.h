// One run of an outside tool, as the process that starts its jail sees it.
#pragma once

#include "base/file.h"
#include "base/result.h"
#include "proto/settings.pb.h"

namespace tripod::extractor {

struct ToolOutput {
  UniqueFd listing;  // A file with no name. It may hold something even if the tool failed.
  std::uint64_t bytes = 0;
  std::string problem;  // "it exited with status 1: ...". Empty if it ended well.
};

// The tool's program is a path, and only {file} and {output} are left to fill in.
Result<ToolOutput> run_tool(const pb::OutsideTool& tool, const UniqueFd& input,
                            const pb::ExtractorSettings& limits);

// Runs the tool in its sandbox on a sound file of our own, which tells a tool that cannot work on
// this host from one that a sample defeats. The error says what to do. A tool that needs a class or
// a function to work on, as a decompiler does, is only looked for.
Result<> try_out(pb::OutsideTool tool, const pb::ExtractorSettings& limits);

Result<UniqueFd> memory_file();

// By which this process can open `file` again.
std::string path_of(const UniqueFd& file);

}  // namespace tripod::extractor
