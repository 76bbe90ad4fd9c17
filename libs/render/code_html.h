// The code view in HTML.
#pragma once

#include "proto/query.pb.h"
#include "render/markup.h"

namespace tripod::render {

// A line with its strings, numbers and keywords coloured. URLs stay as they are.
Html highlighted(std::string_view line);

// Whether `line` stands for the instruction at `offset`.
bool holds(const pb::CodeLine& line, std::uint32_t offset);

// An item of an <ol class="code">. `text` is the line's, and `after` stands at its right.
Html code_line(const pb::CodeLine& line, std::string_view text, bool marked,
               const Html& after = {});

}  // namespace tripod::render
