// Finds the techniques that a description or a list of API names is about.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "knowledge/techniques.h"

namespace faiss {
struct Index;
}

namespace tripod::knowledge {

// A source of dense vectors.
struct Embedder {
  // Tells one model's vectors from another's. Empty: there is no source, and search is lexical.
  std::string name;
  // One vector for each text, all of one length.
  std::function<Result<std::vector<std::vector<float>>>(const std::vector<std::string>&)> embed;
};

// Each technique is a vector of BM25 weights in a FAISS inner-product index, so that the product
// with a query's terms is its BM25 score. Threads may share it.
class Retriever {
 public:
  using Found = std::vector<const pb::TechniqueEntry*>;

  // `techniques` must outlive it. Procedure examples that `is_held_out` names are not indexed.
  using IsHeldOut = std::function<bool(const pb::TechniqueEntry::Example&)>;
  explicit Retriever(const Techniques& techniques, const IsHeldOut& is_held_out = {});
  ~Retriever();

  // The ten best that share a term with `query`, the best first and ties by id.
  Found search(std::string_view query) const;

  // Adds each technique's closeness in meaning to its score. The first search with an embedder
  // embeds every technique.
  Result<Found> search(std::string_view query, const Embedder& embedder) const;

 private:
  std::vector<float> lexical_scores(std::string_view query) const;
  Result<const faiss::Index*> dense_index(const Embedder& embedder) const;
  Found best(const std::vector<float>& scores) const;

  const Techniques& techniques_;
  std::map<std::string, std::vector<std::pair<std::size_t, float>>> weights_;  // Of rows, by term.
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::unique_ptr<faiss::Index>> dense_;  // By embedder.
};

}  // namespace tripod::knowledge
