// What the user says each sample is.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"

namespace tripod::tools {

using Names = std::set<std::string>;

struct Label {
  // At least one of these is set.
  std::string sha256;
  std::string file;
  std::filesystem::path folder;  // Of the labels' file.

  bool malware = false;
  std::string category;
  Names behaviours;
  std::string cluster;
  bool has_techniques = false;    // Even if there are none to find.
  std::vector<Names> techniques;  // Any one of each is enough.
  Names also_allowed;
};

// One of MalEval's JSON files, or a TSV with a header. The error names the file and the place.
Result<std::vector<Label>> read_labels(const std::filesystem::path& path);

}  // namespace tripod::tools
