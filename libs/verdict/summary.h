// A report in plain words, with no model.
#pragma once

#include <string>

#include "proto/report.pb.h"

namespace tripod::verdict {

// Each reads a Report whose findings, capabilities, coverage and labels are set.

// One sentence on why the label is what it is.
std::string explain_label(const pb::Report& report);

// A paragraph on what the app does, what it can do and what went unread.
std::string summarize(const pb::Report& report);

}  // namespace tripod::verdict
