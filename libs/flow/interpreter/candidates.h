// Picks the methods worth a survey, from the cross-references and one glance at their code.
#pragma once

#include <vector>

#include "flow/interpreter/library.h"
#include "flow/interpreter/members.h"

namespace tripod::flow::interpreter {

struct Candidates {
  std::vector<MethodId> methods;  // Each seems to give constants to something that makes text.
  std::vector<bool> decoders;     // By reference: it may return text that it made of its inputs.
};

Candidates find_candidates(const program::Program& program, const Members& members,
                           Library& library);

}  // namespace tripod::flow::interpreter
