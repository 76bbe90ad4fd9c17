// Keeping a model's work when the rules run again.
#pragma once

#include "proto/report.pb.h"

namespace tripod::verdict {

// Gives `fresh`, which the rules alone made, all that a model gave `earlier`, a report on the same
// bytes: its claims, disputes and opinion, and the record of what it read and cost. Judge it next.
void carry_over(const pb::Report& earlier, pb::Report& fresh);

// Adds an exchange whose finding was accepted, unless the report has that finding from an earlier
// one. Returns whether it did. Judge the report next.
bool add_exchange(const pb::Exchange& exchange, pb::Report& report);

}  // namespace tripod::verdict
