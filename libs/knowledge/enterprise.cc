#include "knowledge/enterprise.h"

#include <algorithm>
#include <map>

#include "knowledge/terms.h"

namespace tripod::knowledge {
namespace {

constexpr std::size_t kResults = 8;
constexpr int kCapabilityScore = 10;

}  // namespace

std::vector<const pb::TechniqueEntry*> search_enterprise(const Techniques& techniques,
                                                         std::string_view query) {
  const std::vector<std::string> asked = terms_of(query);
  std::multimap<int, const pb::TechniqueEntry*, std::greater<>> ranked;
  for (const pb::TechniqueEntry& entry : techniques.enterprise()) {
    int score = query.find(entry.id()) != query.npos ? kCapabilityScore : 0;
    for (const std::string& capability : entry.shown_by())
      score += query.find(capability) != query.npos ? kCapabilityScore : 0;
    for (const std::string& term : terms_of(entry.name() + ' ' + entry.summary()))
      score += std::ranges::count(asked, term) > 0 ? 1 : 0;
    if (score > 0) ranked.emplace(score, &entry);
  }
  std::vector<const pb::TechniqueEntry*> best;
  for (const auto& [score, entry] : ranked) {
    if (best.size() < kResults) best.push_back(entry);
  }
  return best;
}

}  // namespace tripod::knowledge
