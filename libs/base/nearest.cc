#include "base/nearest.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/lower_case.h"

namespace tripod {
namespace {

// Letters added, dropped, changed, or swapped with a neighbour.
std::size_t edits(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      row[j + 1] = std::min({above[j + 1] + 1, row[j] + 1, above[j] + (from[i] == to[j] ? 0 : 1)});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j]) {
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string nearest(std::string_view typed, const std::vector<std::string>& known) {
  constexpr std::size_t kShortestPrefix = 3;
  const auto bare = [](std::string_view word) {
    return lower_case(word.substr(std::min(word.find_first_not_of('-'), word.size())));
  };
  const std::string word = bare(typed);
  std::string best;
  std::size_t fewest = (word.size() / 4) + 1;
  for (const std::string& candidate : known) {
    const bool is_cut = word.size() >= kShortestPrefix && bare(candidate).starts_with(word);
    const std::size_t distance = is_cut ? 0 : edits(word, bare(candidate));
    if (distance >= fewest) continue;
    fewest = distance;
    best = candidate;
  }
  return best;
}

std::string did_you_mean(const std::string& meant) {
  return meant.empty() ? "" : " (did you mean '" + meant + "'?)";
}

}  // namespace tripod
