// A method as nested statements.
#pragma once

#include <optional>

#include "listing/graph.h"

namespace tripod::listing {

// Statements are linked into lists, which kNone ends.
struct Statement {
  enum class Kind : std::uint8_t {
    kTerm,      // value
    kIf,        // value, body, and `other` for the else
    kWhile,     // body, and `value` unless it is endless
    kSwitch,    // value, and a body of cases
    kCase,      // cases, or none for the default; body
    kTry,       // body, and `other` for its catches
    kCatch,     // catches, body
    kBlock,     // label, body
    kLabel,     // label
    kBreak,     // A label where one is needed, as for the next two.
    kContinue,  //
    kGoto,      //
  };
  Kind kind = Kind::kTerm;
  std::uint32_t next = kNone;
  std::uint32_t body = kNone;
  std::uint32_t other = kNone;
  std::uint32_t label = kNone;
  std::uint32_t offset = 0;  // Of the code that it begins.
  Operand value;
  dex::Run cases;
  std::span<const Catch> catches;
};

struct Outline {
  std::vector<Statement> statements;
  std::uint32_t first = kNone;
  // Of each label: whether it marks the target of a break, which is then written as a goto.
  std::vector<bool> marks_target;
};

// Statements nest no deeper than this.
inline constexpr std::uint32_t kMaxDepth = 40;

// Nothing if the code nests too deeply. Both results view `graph`.
std::optional<Outline> nested_outline(const Routine& routine, const Graph& graph);
// The nodes one after another, joined by gotos. It suits any graph.
Outline flat_outline(const Routine& routine, const Graph& graph);

}  // namespace tripod::listing
