// Somebody else's report, held against the sample claim by claim: see docs/client.md.
#pragma once

#include <string_view>

#include "knowledge/techniques.h"
#include "proto/audit.pb.h"
#include "proto/bundle.pb.h"
#include "verdict/verifier.h"

namespace tripod::audit {

inline constexpr int kMaxClaims = 5000;

// The sample, as Tripod has read it.
struct Subject {
  const pb::Bundle& bundle;
  const pb::Report& report;
  const verdict::Ask& ask;
};

// Every check that needs no model: the citations, and then the outside tools at the places cited.
// `text` is from decode().
Result<pb::Audit> check_report(std::string_view text, const Subject& subject,
                               const knowledge::Techniques& techniques);

// The claims that still stand and are about code, for the tools' analysts. One that names no code
// is first given that which is nearest to its words.
pb::Gauntlet table_for(pb::Audit& audit, const pb::Bundle& bundle);

// Takes in the votes on a table from table_for().
void add_votes(const pb::Gauntlet& table, pb::Audit& audit);

}  // namespace tripod::audit
