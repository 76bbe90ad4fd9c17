// Which pairs of source and sink the extractor follows, so that no rule waits for another.
#pragma once

#include "proto/rule.pb.h"
#include "rules/catalogue.h"

namespace tripod::rules {

// An error, which says what is followed instead, if a name at either end of `test` makes no such
// pair with any at the other. A group needs one member that does. `is_native` is Rule.native.
Result<> check_followed(const pb::FlowTest& test, bool is_native, const Catalogue& catalogue);

}  // namespace tripod::rules
