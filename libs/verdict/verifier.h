// Checks a finding against the sample before anything else may count it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/result.h"
#include "proto/query.pb.h"
#include "proto/task.pb.h"

namespace tripod::knowledge {
class Techniques;
}

namespace tripod::verdict {

// The same type as bus::Ask.
using Ask = std::function<Result<pb::Answer>(const pb::Query&)>;

// Whole sentences, each naming one fault precisely enough for the finding's author to mend it.
// None: the finding is verified.
using Problems = std::vector<std::string>;

// Checks that `bundle` or one of its children holds each citation at the stated grade, and that
// each technique is live and has its minimum evidence. Completes the techniques from
// their ids. The caller records the review.
Problems verify_rule_finding(const pb::Bundle& bundle, const knowledge::Techniques& techniques,
                             pb::Finding& finding);

// Checks thread.claim through Queries. Of each Evidence it reads only one of these:
//
//   method, offset, code   `code` must be part of that line of the code view, spacing aside
//   manifest               must name a permission, component or intent action of the app
//   file                   must be an entry's name
//
// Each technique must be live, be in thread.retrieved, and have its minimum evidence.
//
// If there are no problems, the claim's evidence is replaced by what the sample says: the method's
// full name, the whole line, the lead's origin, and the grade, route and flow that the lead's facts
// support. Its techniques are completed from their ids. Otherwise the thread is unchanged. The
// caller records the review. An Error means that no extractor answered.
Result<Problems> verify_claim(pb::Thread& thread, const knowledge::Techniques& techniques,
                              const Ask& ask);

// The verifier's decision on `problems`: accept if there are none, and otherwise revise.
pb::Review review_of(const Problems& problems);

}  // namespace tripod::verdict
