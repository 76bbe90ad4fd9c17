#include "records/clusters.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "verdict/kinship.h"

namespace tripod::records {
namespace {

// Four MinHash values. Fingerprints that are 80% alike agree on one of the 32 bands in all but one
// case in twenty million.
constexpr std::size_t kBandBytes = 8;
// Of the samples before it that share a band, how many each is compared with.
constexpr std::size_t kNeighbours = 8;

class Groups {
 public:
  explicit Groups(const std::vector<Likeness>& samples)
      : samples_(samples), parents_(samples.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // Sorting by `key` puts alike samples within `reach` of each other.
  void join(const auto& is_known, const auto& key, const auto& are_alike, std::size_t reach = 1) {
    std::vector<std::size_t> order;
    for (std::size_t at = 0; at < samples_.size(); ++at) {
      if (is_known(samples_[at])) order.push_back(at);
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return key(samples_[at]); });
    for (std::size_t i = 1; i < order.size(); ++i) {
      for (std::size_t j = i - std::min(i, reach); j < i; ++j) {
        const std::size_t earlier = root(order[j]);
        const std::size_t later = root(order[i]);
        if (earlier != later && are_alike(samples_[order[j]], samples_[order[i]]))
          parents_[later] = earlier;
      }
    }
  }

  std::vector<std::size_t> numbers() {
    std::map<std::size_t, std::size_t> by_root;
    std::vector<std::size_t> numbers(samples_.size());
    for (std::size_t at = 0; at < samples_.size(); ++at) {
      numbers[at] = by_root.try_emplace(root(at), by_root.size()).first->second;
    }
    return numbers;
  }

 private:
  std::size_t root(std::size_t at) {
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }

  const std::vector<Likeness>& samples_;
  std::vector<std::size_t> parents_;
};

}  // namespace

std::vector<std::size_t> cluster(const std::vector<Likeness>& samples) {
  Groups groups(samples);
  for (const auto name : {&Likeness::family, &Likeness::package}) {
    groups.join([name](const Likeness& a) { return !(a.*name).empty(); },
                [name](const Likeness& a) { return std::string_view(a.*name); },
                [name](const Likeness& a, const Likeness& b) { return a.*name == b.*name; });
  }
  groups.join([](const Likeness& a) { return a.instructions > 0; },
              [](const Likeness& a) { return std::tie(a.permissions, a.instructions); },
              [](const Likeness& a, const Likeness& b) {
                return a.permissions == b.permissions &&
                       b.instructions - a.instructions <= b.instructions / 100;
              });
  for (std::size_t band = 0; band < verdict::kFingerprintBytes; band += kBandBytes) {
    groups.join(
        [](const Likeness& a) { return a.fingerprint.size() == verdict::kFingerprintBytes; },
        // What follows the band orders those that share it.
        [band](const Likeness& a) { return std::string_view(a.fingerprint).substr(band); },
        [band](const Likeness& a, const Likeness& b) {
          return a.fingerprint.compare(band, kBandBytes, b.fingerprint, band, kBandBytes) == 0 &&
                 verdict::similarity(a.fingerprint, b.fingerprint) >= kNearDuplicate;
        },
        kNeighbours);
  }
  return groups.numbers();
}

}  // namespace tripod::records
