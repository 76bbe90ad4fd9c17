// Measures retrieval with ATT&CK's own procedure examples as the queries.
#pragma once

#include "knowledge/retriever.h"

namespace tripod::knowledge {

inline constexpr std::size_t kFolds = 5;

struct RetrievalScore {
  std::uint32_t queries = 0;
  std::uint32_t first = 0;
  std::uint32_t top_ten = 0;
};

// Searches `indexed` for each example that `bundle` gives of a malware family. The families are
// dealt into kFolds in the order of their STIX ids, and no example is indexed while its fold is
// asked.
Result<RetrievalScore> score_retrieval(const Techniques& indexed,
                                       const pb::TechniqueCatalogue& bundle,
                                       const Embedder& embedder = {});

}  // namespace tripod::knowledge
