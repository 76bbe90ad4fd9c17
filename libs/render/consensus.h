// Who agreed to a claim and who did not, in a report and in an audit.
#pragma once

#include <string_view>

#include "proto/audit.pb.h"
#include "render/table.h"

namespace tripod::render {

// `format` is text, markdown or html. Text leaves out the claims that name nothing, unless the
// style is verbose.
std::string audit_document(const pb::Audit& audit, std::string_view format, const Style& style);

}  // namespace tripod::render
