// `tripod eval`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/metrics.h"

namespace tripod::tools {

struct EvalRequest {
  std::vector<std::string> labels;
  std::vector<std::string> paths;  // If none, the files that the labels name, beside them.
  std::uint32_t runs = 1;
  bool hide_indicators = false;
  bool skip_missing = false;
  // For a million tokens. Both or neither.
  std::optional<double> prompt_price;
  std::optional<double> completion_price;
  Bootstrap bootstrap;
};

// The text form of what `eval` prints.
std::string evaluation_text(const pb::Evaluation& evaluation);

}  // namespace tripod::tools
