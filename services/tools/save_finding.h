// Storing a finding that somebody other than Tripod's agents proposes.
#pragma once

#include <string>

#include "client/session.h"
#include "verdict/verifier.h"

namespace tripod::tools {

struct Saved {
  verdict::Problems problems;  // If there are any, nothing was stored.
  pb::Finding finding;         // As the report has it.
};

// Puts `claim` to the verifier, and to no model; it may name any live technique. If it passes, it
// joins the sample's report, and every later one. `origin` is as in Bundle.origin.
Result<Saved> save_finding(client::Session& session, const std::string& sha256,
                           const std::string& origin, const pb::Finding& claim,
                           const std::string& author);

}  // namespace tripod::tools
