// The digests of a whole APK that its v2 and v3 signatures cover.
#pragma once

#include <string>

#include "archive/zip.h"

namespace tripod::apk {

enum class ContentDigest { kChunkedSha256, kChunkedSha512, kVeritySha256 };

// Of everything in the file but its signing block, which starts at `block_offset`.
std::string content_digest(ContentDigest kind, const archive::Zip& zip, std::uint64_t block_offset);

}  // namespace tripod::apk
