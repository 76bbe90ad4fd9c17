// What a reader tolerated, and what it could not read.
#pragma once

#include <string_view>
#include <vector>

#include "proto/app.pb.h"

namespace tripod {

// Collects anomalies and coverage gaps, bounded however many a sample provokes. Text may be raw
// sample bytes. Not for sharing between threads: give each its own, and merge them in a fixed
// order.
class Notes {
 public:
  // An oddity that some honest tool produces. Repeats of one `id` are counted, not listed.
  void quirk(std::string_view id, std::string_view file, std::string_view detail,
             pb::View view = pb::device);
  // An oddity that no build tool produces.
  void tampering(std::string_view id, std::string_view file, std::string_view detail,
                 pb::View view = pb::device);

  void gap(std::string_view kind, std::string_view where, std::string_view reason);
  // A gap that may hide the app's main logic.
  void major_gap(std::string_view kind, std::string_view where, std::string_view reason);

  void merge(const Notes& other);

  // Sorted by id.
  const std::vector<pb::Anomaly>& anomalies() const { return anomalies_; }
  // The first few of each kind, then one that counts the rest.
  std::vector<pb::Gap> gaps() const;

 private:
  struct GapsOfKind {
    std::vector<pb::Gap> listed;
    std::size_t unlisted = 0;
    bool unlisted_main_logic = false;
  };

  void add(pb::Anomaly anomaly);
  GapsOfKind& add(pb::Gap gap);

  std::vector<pb::Anomaly> anomalies_;
  std::vector<GapsOfKind> gaps_;
};

}  // namespace tripod
