#include "knowledge/retriever.h"

#include <faiss/IndexFlat.h>
#include <faiss/utils/distances.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "knowledge/field.h"
#include "knowledge/one_thread.h"

namespace tripod::knowledge {
namespace {

using Count = faiss::Index::idx_t;

constexpr std::size_t kResults = 10;
constexpr float kNameWeight = 2;
constexpr float kDescriptionWeight = 0.3F;
// BM25's b. A long keyword list marks a common technique, so there length costs less.
constexpr float kOwnLengthPenalty = 0.3F;
constexpr float kImportedLengthPenalty = 0.75F;
// Of the dense score, where each kind of score runs from 0 to 1.
constexpr float kDenseWeight = 0.5F;

// By row. FAISS orders ties as it likes, so all are scored here and sorted later.
std::vector<float> products(const faiss::Index& index, const std::vector<float>& query) {
  const auto size = static_cast<std::size_t>(index.ntotal);
  std::vector<float> sorted(size);
  std::vector<Count> rows(size);
  search_on_this_thread();
  index.search(1, query.data(), index.ntotal, sorted.data(), rows.data());
  std::vector<float> scores(size);
  for (std::size_t i = 0; i < size && rows[i] >= 0; ++i) scores[rows[i]] = sorted[i];
  return scores;
}

void normalize(std::vector<float>& vector) {
  const float length = std::sqrt(faiss::fvec_norm_L2sqr(vector.data(), vector.size()));
  for (float& value : vector) value = length > 0 ? value / length : 0;
}

// From 0 for the worst to 1 for the best.
std::vector<float> rescaled(std::vector<float> scores) {
  const auto [least, most] = std::ranges::minmax(scores);
  for (float& score : scores) score = most > least ? (score - least) / (most - least) : 0;
  return scores;
}

}  // namespace

Retriever::Retriever(const Techniques& techniques, const IsHeldOut& is_held_out)
    : techniques_(techniques) {
  const auto size = static_cast<std::size_t>(techniques.entries().size());
  // Our own words and MITRE's are weighed apart and then added, since a hundred examples would
  // drown a line of keywords.
  Field own(size, kOwnLengthPenalty);
  Field imported(size, kImportedLengthPenalty);
  for (std::size_t row = 0; const pb::TechniqueEntry& entry : techniques.entries()) {
    own.add(row, entry.id() + ' ' + entry.name(), kNameWeight);
    own.add(row, entry.summary() + ' ' + entry.keywords(), 1);
    imported.add(row, entry.description(), kDescriptionWeight);
    for (const auto& example : entry.examples()) {
      if (!is_held_out || !is_held_out(example)) imported.add(row, example.text(), 1);
    }
    ++row;
  }

  for (const Field* field : {&own, &imported}) {
    field->weigh([&](const std::string& term, std::size_t row, float weight) {
      weights_[term].emplace_back(row, weight);
    });
  }
}

Retriever::~Retriever() = default;

Retriever::Found Retriever::search(std::string_view query) const {
  return best(lexical_scores(query));
}

Result<Retriever::Found> Retriever::search(std::string_view query, const Embedder& embedder) const {
  if (embedder.name.empty() || terms_of(query).empty()) return search(query);
  const faiss::Index& index = *TRIPOD_TRY(dense_index(embedder));
  std::vector<float> meaning = TRIPOD_TRY(embedder.embed({std::string(query)})).at(0);
  if (std::ssize(meaning) != index.d) {
    return fail(
        "the embeddings changed their length from {} to {}; if the model was swapped, "
        "restart tripodd",
        index.d, meaning.size());
  }
  normalize(meaning);
  const std::vector<float> closeness = rescaled(products(index, meaning));
  std::vector<float> scores = rescaled(lexical_scores(query));
  for (std::size_t row = 0; row < scores.size(); ++row)
    scores[row] += kDenseWeight * closeness[row];
  return best(scores);
}

// The index has only the query's terms for dimensions: with all, it would grow as the square of the
// catalogue.
std::vector<float> Retriever::lexical_scores(std::string_view query) const {
  std::set<std::string> terms;
  for (const std::string& term : terms_of(query)) {
    if (weights_.contains(term)) terms.insert(term);
  }
  const std::size_t rows = techniques_.entries().size();
  if (terms.empty()) return std::vector<float>(rows);
  std::vector<float> vectors(rows * terms.size());
  for (std::size_t dimension = 0; const std::string& term : terms) {
    for (const auto& [row, weight] : weights_.at(term))
      vectors[(row * terms.size()) + dimension] += weight;
    ++dimension;
  }
  faiss::IndexFlatIP index(std::ssize(terms));
  index.add(static_cast<Count>(rows), vectors.data());
  return products(index, std::vector<float>(terms.size(), 1));
}

Result<const faiss::Index*> Retriever::dense_index(const Embedder& embedder) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<faiss::Index>& index = dense_[embedder.name];
  if (index) return index.get();
  std::vector<std::string> texts;
  for (const pb::TechniqueEntry& entry : techniques_.entries()) {
    texts.push_back(fmt::format("{}. {} {}", entry.name(), entry.summary(), entry.keywords()));
  }
  auto vectors = TRIPOD_TRY(embedder.embed(texts));
  index = std::make_unique<faiss::IndexFlatIP>(std::ssize(vectors.at(0)));
  for (std::vector<float>& vector : vectors) {
    normalize(vector);
    index->add(1, vector.data());
  }
  return index.get();
}

Retriever::Found Retriever::best(const std::vector<float>& scores) const {
  std::vector<std::pair<float, int>> ranked;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (scores[row] > 0) ranked.emplace_back(-scores[row], row);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kResults));

  Found found;
  found.reserve(ranked.size());
  for (const auto& [score, row] : ranked) found.push_back(&techniques_.entries()[row]);
  return found;
}

}  // namespace tripod::knowledge
