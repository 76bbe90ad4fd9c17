// Reports and Answers as text for people. No text from a sample or a model can steer the terminal.
#pragma once

#include <string>

#include "proto/query.pb.h"
#include "proto/report.pb.h"

namespace tripod::pb {
class Digest;
}

namespace tripod::render {

struct Style {
  bool colour = false;
  std::size_t width = 100;  // Prose wraps here. Code and names never do.
  bool verbose = false;     // Prints a benign app's report as fully as an alert's.
};

// Colour only on a terminal, and then not if NO_COLOR is set or TERM is dumb.
Style stdout_style();

// Ends with a line end. URLs and hosts are defanged.
std::string terminal(const pb::Report& report, const Style& style);
std::string terminal(const pb::Digest& digest, const Style& style);
// The answer to an analyst's question, and what became of its claim.
std::string terminal(const pb::Exchange& exchange, const Style& style);

// One page of the answer to `query`. The texts of successive pages join up.
std::string terminal(const pb::Query& query, const pb::Answer& answer, const Style& style);

}  // namespace tripod::render
