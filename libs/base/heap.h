// How Tripod's own programs are told to allocate.
#pragma once

#include <string_view>

namespace tripod {

// A line for the environment of a program that we start, which is the only way to set most of
// these. An analysis makes millions of small objects in a fresh heap; growing that heap in huge
// pages and keeping freed blocks at hand saves a tenth of a scan's time.
inline constexpr std::string_view kHeapTuning =
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=1000:"
    "glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x4000000";

}  // namespace tripod
