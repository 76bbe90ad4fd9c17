// Grouping near duplicates.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace tripod::records {

// Fingerprints at least this similar are of nearly the same code.
inline constexpr double kNearDuplicate = 0.8;

// What tells that two samples are near duplicates. What is empty tells nothing.
struct Likeness {
  std::string family;
  std::string package;
  std::set<std::string> permissions;
  std::uint32_t instructions = 0;
  std::string fingerprint;
};

// A number for each sample, dense from 0. Two share one if they share a family or a package, have
// the same permissions and as many instructions to within 1%, or have nearly the same fingerprint;
// or through other samples that do. No sample is compared with more than a fixed number of others.
std::vector<std::size_t> cluster(const std::vector<Likeness>& samples);

}  // namespace tripod::records
