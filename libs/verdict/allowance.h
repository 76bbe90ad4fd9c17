// Silencing a false alarm: one rule, for the apps of one verified signer and package.
#pragma once

#include <span>

#include "base/result.h"
#include "proto/report.pb.h"

namespace tripod::verdict {

// Completes `wanted`, which has its rule and reason, with the signer and package of `report` and
// the id that follows from the three. The Error says why the report cannot ground it.
Result<pb::Allowance> ground_allowance(pb::Allowance wanted, const pb::Report& report);

// Moves the findings that `allowances` cover, and a model's claims that only restate those, to
// `silenced`, and judges the report again. Those marked expired cover nothing. Gaps are never
// touched, so what was not read stays `unknown`.
void silence(pb::Report& report, std::span<const pb::Allowance> allowances);

}  // namespace tripod::verdict
