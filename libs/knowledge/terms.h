// Splitting prose and code into the terms that retrieval compares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tripod::knowledge {

// Lower-case stems, without stop words. "getDeviceId" gives itself, and also "get", "devic", "id".
std::vector<std::string> terms_of(std::string_view text);

}  // namespace tripod::knowledge
