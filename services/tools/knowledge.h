// Searching ATT&CK as a user or an MCP client does.
#pragma once

#include "knowledge/retriever.h"
#include "proto/model.pb.h"

namespace tripod::tools {

// If `text` is an id: that technique, or the successor of a revoked one. Otherwise the ten best.
Result<knowledge::Retriever::Found> find_techniques(const knowledge::Techniques& techniques,
                                                    const knowledge::Retriever& retriever,
                                                    const pb::ModelSettings& model,
                                                    const std::string& text);

}  // namespace tripod::tools
