// Holds citations against an outside tool's listing, with no model.
#pragma once

#include <optional>

#include "verdict/consensus.h"
#include "verdict/verifier.h"

namespace tripod::verdict {

inline bool reads(const pb::ToolInfo& tool, std::string_view method) {
  return tool.native() != is_dex_method(method);
}

// The configured tools. An Error if no extractor answered, or the configuration is wrong.
Result<std::vector<pb::ToolInfo>> tools_of(const Ask& ask);

// Why `tool` cannot work on the host of the extractor, which tries it out. Empty if it can.
Result<std::string> problem_of(const pb::ToolInfo& tool, const Ask& ask);

// What `tool` shows at the places that `finding` cites. It rejects if no DEX instruction starts at
// one, or the one there calls something else; abstains if it cannot list the code; and otherwise
// confirms that the places exist, which is not to say that the finding is true. Nothing if the
// finding cites no code of the tool's kind.
Result<std::optional<pb::Vote>> check_with(const pb::ToolInfo& tool, const pb::Finding& finding,
                                           const Ask& ask);

}  // namespace tripod::verdict
