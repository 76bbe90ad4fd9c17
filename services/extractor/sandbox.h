// Takes from a process everything but memory, threads and the two descriptors of contract.h.
#pragma once

#include <cstdint>

#include "base/result.h"

namespace tripod::extractor {

// Call it while the process has one thread. `memory_bytes` is in addition to a read-only mapping of
// the sample. After an error the process is only partly confined, and must read no sample.
//
// A forbidden system call fails with EPERM rather than killing the process, since glibc and OpenSSL
// look for optional files and do well without them.
Result<> confine(std::uint64_t memory_bytes);

}  // namespace tripod::extractor
