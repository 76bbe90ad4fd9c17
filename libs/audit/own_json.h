// A report in Tripod's own JSON, whose claims need no finding in prose.
#pragma once

#include "audit/checks.h"

namespace tripod::audit {

// Whether `text` is JSON of some kind, and not prose that happens to start with a bracket.
bool is_json(std::string_view text);

// The claims of the report in `text`: one object, or one a line, of which that of the sample is
// taken. What `ours`, our own report of the sample, cites too has been verified already.
Result<std::vector<pb::AuditedClaim>> check_json(std::string_view text, const pb::Report& ours,
                                                 const Grounds& grounds);

}  // namespace tripod::audit
