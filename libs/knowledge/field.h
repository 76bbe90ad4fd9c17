// BM25 weights for one kind of text about each of some rows.
#pragma once

#include <cmath>
#include <map>

#include "knowledge/terms.h"

namespace tripod::knowledge {

class Field {
 public:
  Field(std::size_t rows, float length_penalty) : lengths_(rows), penalty_(length_penalty) {}

  void add(std::size_t row, std::string_view text, float weight) {
    for (const std::string& term : terms_of(text)) {
      counts_[term][row] += weight;
      lengths_[row] += weight;
      total_ += weight;
    }
  }

  // Calls take(term, row, weight) with each BM25 weight.
  void weigh(const auto& take) const {
    const auto size = static_cast<float>(lengths_.size());
    for (const auto& [term, rows] : counts_) {
      const auto holders = static_cast<float>(rows.size());
      const float rarity = std::log(1 + (size - holders + 0.5F) / (holders + 0.5F));
      for (const auto& [row, count] : rows) {
        const float damping =
            kSaturation * (1 - penalty_ + penalty_ * lengths_[row] * size / total_);
        take(term, row, rarity * count * (kSaturation + 1) / (count + damping));
      }
    }
  }

 private:
  static constexpr float kSaturation = 1.2F;  // BM25's k1; `penalty_` is its b.

  std::map<std::string, std::map<std::size_t, float>> counts_;
  std::vector<float> lengths_;
  float total_ = 0;
  float penalty_;
};

}  // namespace tripod::knowledge
