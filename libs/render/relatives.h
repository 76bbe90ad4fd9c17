// A sample's relatives, and what differs between two samples.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "proto/similar.pb.h"
#include "render/markup.h"
#include "render/terminal.h"

namespace tripod::render {

// A line, and below it the differences, if it has any.
std::string terminal(const pb::Relative& found, const Style& style);

// The content of a web page each.
Html relatives_html(const pb::Report& sample, const Result<std::vector<pb::Relative>>& relatives);
Html differences_html(const pb::Report& sample, const pb::Relative& other);

}  // namespace tripod::render
