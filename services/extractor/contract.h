// How a confined child is started: `PROGRAM MEMORY_MIB`, with no inherited environment and these
// descriptors alone. proto/extractor.proto has the messages.
#pragma once

namespace tripod::extractor {

inline constexpr int kSampleFd = 0;
inline constexpr int kSocketFd = 1;

inline constexpr int kOutOfMemoryStatus = 3;

// Sanitizers reserve terabytes of address space, and report on standard error.
#ifdef TRIPOD_SANITIZE
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

}  // namespace tripod::extractor
