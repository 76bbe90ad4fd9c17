// Finds the techniques that a description or a list of API names is about.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "knowledge/techniques.h"

namespace faiss {
struct Index;
}

namespace tripod::knowledge {

// Each technique is a vector of BM25 weights in a FAISS inner-product index, so that the product
// with a query's terms is its BM25 score. Immutable, so threads may share it.
class Retriever {
 public:
  // `techniques` must outlive it.
  explicit Retriever(const Techniques& techniques);
  ~Retriever();

  // The ten best that share a term with `query`, the best first and ties by id.
  std::vector<const pb::TechniqueEntry*> search(std::string_view query) const;

 private:
  const Techniques& techniques_;
  std::map<std::string, std::size_t> dimensions_;  // By term.
  std::unique_ptr<faiss::Index> index_;
};

}  // namespace tripod::knowledge
