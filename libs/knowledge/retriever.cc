#include "knowledge/retriever.h"

#include <faiss/IndexFlat.h>

#include <algorithm>
#include <cmath>

#include "knowledge/terms.h"

// omp.h comes with g++, where Clang's tools do not find it.
extern "C" void omp_set_num_threads(int count);

namespace tripod::knowledge {
namespace {

constexpr std::size_t kResults = 10;
constexpr float kNameWeight = 2;
// BM25's k1 and b. A long keyword list marks a common technique, so length costs less than usual.
constexpr float kSaturation = 1.2F;
constexpr float kLengthPenalty = 0.3F;

struct Document {
  std::map<std::string, float> counts;
  float length = 0;

  void add(std::string_view text, float weight) {
    for (const std::string& term : terms_of(text)) {
      counts[term] += weight;
      length += weight;
    }
  }
};

}  // namespace

Retriever::Retriever(const Techniques& techniques) : techniques_(techniques) {
  std::vector<Document> documents;
  std::map<std::string, float> holders;
  float total_length = 0;
  for (const pb::TechniqueEntry& entry : techniques.entries()) {
    Document& document = documents.emplace_back();
    document.add(entry.id() + ' ' + entry.name(), kNameWeight);
    document.add(entry.summary() + ' ' + entry.keywords(), 1);
    total_length += document.length;
    for (const auto& [term, count] : document.counts) {
      holders[term] += 1;
      dimensions_.try_emplace(term, dimensions_.size());
    }
  }

  using Count = faiss::Index::idx_t;
  index_ = std::make_unique<faiss::IndexFlatIP>(static_cast<Count>(dimensions_.size()));
  const auto size = static_cast<float>(documents.size());
  for (const Document& document : documents) {
    const float damping =
        kSaturation * (1 - kLengthPenalty + kLengthPenalty * document.length * size / total_length);
    std::vector<float> weights(dimensions_.size());
    for (const auto& [term, count] : document.counts) {
      const float rarity = std::log(1 + (size - holders[term] + 0.5F) / (holders[term] + 0.5F));
      weights[dimensions_[term]] = rarity * count * (kSaturation + 1) / (count + damping);
    }
    index_->add(1, weights.data());
  }
}

Retriever::~Retriever() = default;

std::vector<const pb::TechniqueEntry*> Retriever::search(std::string_view query) const {
  std::vector<float> wanted(dimensions_.size());
  for (const std::string& term : terms_of(query)) {
    if (const auto found = dimensions_.find(term); found != dimensions_.end()) {
      wanted[found->second] = 1;
    }
  }

  // FAISS orders ties as it likes, so all are scored and then sorted here.
  const auto size = static_cast<std::size_t>(index_->ntotal);
  std::vector<float> scores(size);
  std::vector<faiss::Index::idx_t> rows(size);
  omp_set_num_threads(1);  // Otherwise each calling thread starts a team for one short loop.
  index_->search(1, wanted.data(), index_->ntotal, scores.data(), rows.data());
  std::vector<std::pair<float, int>> ranked;
  for (std::size_t i = 0; i < size && scores[i] > 0; ++i) ranked.emplace_back(-scores[i], rows[i]);
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kResults));

  std::vector<const pb::TechniqueEntry*> found;
  found.reserve(ranked.size());
  for (const auto& [score, row] : ranked) found.push_back(&techniques_.entries()[row]);
  return found;
}

}  // namespace tripod::knowledge
