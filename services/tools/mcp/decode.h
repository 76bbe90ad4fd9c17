// The encodings and ciphers that apps hide strings with.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace tripod::mcp {

inline constexpr const char* kDecodingSteps =
    "Each is base64, hex, url, reverse, inflate (gzip or zlib), 'xor KEY', or a Java cipher with "
    "its key and any IV, as in 'AES/CBC/PKCS5Padding KEY IV'. A KEY or IV is text, or hex after 0x";

// One of kDecodingSteps.
Result<std::string> decode(const std::string& bytes, std::string_view step);

}  // namespace tripod::mcp
