// Queries to a sample and to the code that is embedded in it. See Bundle.origin.
#pragma once

#include <string>

#include "proto/query.pb.h"
#include "proto/report.pb.h"
#include "verdict/verifier.h"

namespace tripod::agents {

pb::Query query_of(pb::Query::Kind kind, const std::string& subject, const std::string& origin);

// Puts each Query about code to every part of `bundle`, and joins the answers. Both arguments must
// outlive it.
verdict::Ask across(const pb::Bundle& bundle, const verdict::Ask& ask);

// The part of `bundle` that defines the most of the methods that `claim` cites; of equals, the
// first.
Result<std::string> origin_of(const pb::Finding& claim, const pb::Bundle& bundle,
                              const verdict::Ask& ask);

}  // namespace tripod::agents
