// What differs between two reports.
#pragma once

#include "proto/similar.pb.h"

namespace tripod::tools {

// Adds a Difference to `relative` for each aspect in which the two are not the same.
void add_differences(const pb::Report& sample, const pb::Report& other, pb::Relative& relative);

}  // namespace tripod::tools
