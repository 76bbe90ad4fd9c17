// The user's YARA rules, as the process outside the sandbox sees them. It links no libyara.
#pragma once

#include <optional>

#include "extractor/child.h"

namespace tripod::extractor {

struct YaraRules {
  ChildPlan plan;
  std::vector<pb::YaraMatch> rules;  // What each would report, with no file.
};

Result<std::vector<std::filesystem::path>> yara_files(const std::filesystem::path& folder);

// Has a confined child compile the yara_files of `folder`. Nothing, and no child, if
// there are none. The error names the file and the line, or the rule.
Result<std::optional<YaraRules>> compile_yara(const std::filesystem::path& folder,
                                              const pb::ExtractorSettings& limits);

// Adds the matches in `sample` and its members to `bundle`. If the sample defeats the scan, that is
// a gap, and the rest of the Bundle stands.
Outcome<void> add_yara_matches(const ChildPlan& plan, const std::filesystem::path& sample,
                               pb::Bundle& bundle);

}  // namespace tripod::extractor
