// From a search as it was typed to the terms of the index.
#pragma once

#include <optional>

#include "proto/search.pb.h"
#include "store/terms.h"
#include "store/timestamp.h"

namespace tripod::records {

// A sample passes if it has any term in `ranges`.
struct Filter {
  // What an allowance can change, so that the index is only a guide.
  enum class Kind { kExact, kLabel, kTechnique };

  store::TermRanges ranges;
  Kind kind = Kind::kExact;

  bool passes(const store::Terms& terms) const;
};

struct SearchPlan {
  std::vector<Filter> filters;  // A sample must pass all.
  // A sighting must lie within it. The filters let a few others through.
  std::optional<store::Period> period;
};

// The Error names the value that makes no sense, and what would.
Result<SearchPlan> plan_search(const pb::Search& search);

}  // namespace tripod::records
