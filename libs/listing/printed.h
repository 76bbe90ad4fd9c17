// A listing as it was written, for the checker.
#pragma once

#include <string>
#include <vector>

#include "listing/listing.h"
#include "listing/outline.h"

namespace tripod::listing {

// What the text of a line evaluates, in reading order. The printer notes each step as it writes it.
//
//   value     = { kRun | kChoice condition value kEnd value kEnd }
//   condition = value (kHolds | kFails) | (kAnd | kOr) condition condition
struct Step {
  enum class Kind : std::uint8_t {
    kRun,    // The instruction `id`.
    kHolds,  // True when the `if` instruction `id` would jump.
    kFails,  // True when it would not.
    kAnd,
    kOr,
    kChoice,
    kEnd,
    kCatch,  // A catch clause names the type `id`, or none for everything.
  };
  Kind kind;
  std::uint32_t id = kNone;
};

struct Printed {
  pb::MethodCode code;
  std::vector<Step> steps;
  std::vector<dex::Run> line_steps;
};

Printed print(const Routine& routine, const Graph& graph, const Outline& outline,
              const Decoded& decoded);

// The declaration of a method whose code is not shown.
std::string bare_declaration(const program::Program& program, program::MethodId method);

// Reads the control flow back from the text and its steps, knowing nothing of how they were made.
// An error unless it is the bytecode's: from every step, the same next step on every outcome, and
// the same handlers in the same order; and each call, field access, allocation and string on
// exactly one line. With `locks_balance`, monitor-exit is taken not to throw.
Result<> check(const program::ControlFlow& flow, bool locks_balance, const Printed& printed);

}  // namespace tripod::listing
