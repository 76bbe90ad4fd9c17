// The secret that opens the web page.
#pragma once

#include <string>

#include "base/result.h"
#include "proto/settings.pb.h"

namespace tripod::web {

// It must be hard to guess, and fit in a header and in a link. The Error names the setting.
Result<> check_token(std::string_view name, std::string_view token);

// web.token, or else a random one that is kept in the data directory's run/, which must exist.
Result<std::string> page_token(const pb::Settings& settings);

}  // namespace tripod::web
