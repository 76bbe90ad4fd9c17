// Finding the file that each label is about.
#pragma once

#include <string>
#include <vector>

#include "tools/labels.h"

namespace tripod::tools {

struct LabelledSample {
  Label label;       // With its sha256, if the file was found.
  std::string path;  // Empty if it was not.
};

// A label's hash decides, or failing that the end of a file's path. With no `paths`, a label's file
// is looked for beside the labels. Bytes that are labelled twice count once, and must be labelled
// alike as malware or not. The order is that of the hashes, and so the same for any order of input.
Result<std::vector<LabelledSample>> find_samples(std::vector<Label> labels,
                                                 const std::vector<std::string>& paths,
                                                 const std::filesystem::path& data_dir);

}  // namespace tripod::tools
