// Raw deflate streams.
#pragma once

#include "base/buffer.h"
#include "base/result.h"

namespace tripod::archive {

// No stream inflates to more than this many times its size.
inline constexpr std::uint64_t kMaxDeflateRatio = 1032;

struct Inflated {
  Buffer content;
  bool exact = true;  // The stream ended at the size asked for.
};

// The first `size` bytes of `stream`, or all of it if it is shorter.
Result<Inflated> inflate(Bytes stream, std::size_t size);

// Fills as much of `output` as `stream` allows, reading no further, and returns that part.
Bytes inflate_start(Bytes stream, std::span<std::uint8_t> output);

}  // namespace tripod::archive
