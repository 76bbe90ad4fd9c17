// The version of each stage, known without starting its worker.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "proto/report.pb.h"

namespace tripod::jobs {

inline constexpr std::string_view kExtractor = "tripod-extractor";
inline constexpr std::string_view kRanker = "tripod-candidate-ranker";
inline constexpr std::string_view kExplorer = "tripod-explorer-worker";
inline constexpr std::string_view kReviewer = "tripod-reviewer-worker";
inline constexpr std::string_view kSummarizer = "tripod-summarizer";

// The paths within `root`, which may be empty, of all but hidden files.
Result<std::vector<std::filesystem::path>> override_files(const std::filesystem::path& root);

// Each is a digest of the build ids of the stage's programs, which hold its built-in data too, and
// of the files in `overrides` (if not empty) that it may read. The ATT&CK bundle imported into
// `data_dir` counts as part of techniques.yaml. `policy`, `model` and `attack` are left unset.
Result<pb::Versions> stage_versions(const std::filesystem::path& programs,
                                    const std::filesystem::path& overrides,
                                    const std::filesystem::path& data_dir = {});

}  // namespace tripod::jobs
