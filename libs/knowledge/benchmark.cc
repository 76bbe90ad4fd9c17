#include "knowledge/benchmark.h"

#include <algorithm>

namespace tripod::knowledge {
namespace {

std::map<std::string, std::size_t> deal_families(const pb::TechniqueCatalogue& bundle) {
  std::map<std::string, std::size_t> folds;
  for (const pb::TechniqueEntry& entry : bundle.techniques()) {
    for (const auto& example : entry.examples()) folds.emplace(example.family(), 0);
  }
  folds.erase("");
  for (std::size_t dealt = 0; auto& [family, fold] : folds) fold = dealt++ % kFolds;
  return folds;
}

}  // namespace

Result<RetrievalScore> score_retrieval(const Techniques& indexed,
                                       const pb::TechniqueCatalogue& bundle,
                                       const Embedder& embedder) {
  const auto folds = deal_families(bundle);
  if (folds.empty()) return fail("the bundle holds no procedure example of malware");
  RetrievalScore score;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    const auto is_asked = [&](const pb::TechniqueEntry::Example& example) {
      const auto found = folds.find(example.family());
      return found != folds.end() && found->second == fold;
    };
    const Retriever retriever(indexed, is_asked);
    for (const pb::TechniqueEntry& entry : bundle.techniques()) {
      const pb::TechniqueEntry* wanted = indexed.find(indexed.current_id(entry.id()));
      for (const auto& example : entry.examples()) {
        if (!is_asked(example)) continue;
        const Retriever::Found found = TRIPOD_TRY(retriever.search(example.text(), embedder));
        ++score.queries;
        if (!found.empty() && found[0] == wanted) ++score.first;
        if (std::ranges::count(found, wanted) > 0) ++score.top_ten;
      }
    }
  }
  return score;
}

}  // namespace tripod::knowledge
