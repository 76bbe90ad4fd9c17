// The Model Context Protocol, apart from its transports. It keeps no state between messages.
#pragma once

#include <string>
#include <string_view>

#include "tools/mcp/tool.h"

namespace tripod::mcp {

bool is_known_version(std::string_view version);

// The reply to one JSON-RPC message, on one line, or nothing if it needs none.
std::string respond(const std::vector<Tool>& tools, client::Session& session,
                    std::string_view message);

}  // namespace tripod::mcp
