// Searching ATT&CK as a user or an MCP client does, and taking it to another store.
#pragma once

#include "knowledge/retriever.h"
#include "proto/model.pb.h"

namespace tripod::tools {

// If `text` is an id: that technique, or the successor of a revoked one. Otherwise the ten best.
Result<knowledge::Retriever::Found> find_techniques(const knowledge::Techniques& techniques,
                                                    const knowledge::Retriever& retriever,
                                                    const pb::ModelSettings& model,
                                                    const std::string& text);

// Copies the imported bundle and the added playbooks from one data directory to another.
Result<> copy_knowledge(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace tripod::tools
