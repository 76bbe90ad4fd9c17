// A method as expressions over variables: what every later step of the code view works on.
#pragma once

#include <string_view>
#include <vector>

#include "program/control_flow.h"

namespace tripod::listing {

inline constexpr std::uint32_t kNone = UINT32_MAX;

// Names a list of exception handlers. Equal lists have one Guard.
using Guard = std::uint32_t;
inline constexpr Guard kUnguarded = 0;        // An exception leaves the method.
inline constexpr Guard kCannotThrow = kNone;  // So it may stand inside any try.

inline bool is_try(Guard guard) { return guard != kUnguarded && guard != kCannotThrow; }
inline bool agree(Guard a, Guard b) { return a == b || a == kCannotThrow || b == kCannotThrow; }
// Of two guards that agree, the one that holds for both.
inline Guard joint(Guard a, Guard b) { return a == kCannotThrow ? b : a; }

// A type descriptor, or empty when not known. For what holds several types, it is "L" if they are
// all references, and else "?" or, if one is wide, "W".
using Type = std::string_view;

inline bool is_exact(Type type) {
  return !type.empty() && type != "L" && type != "?" && type != "W";
}

inline bool is_reference(Type type) { return type.starts_with('L') || type.starts_with('['); }
inline bool is_integer(Type type) {
  return type == "I" || type == "Z" || type == "C" || type == "B" || type == "S";
}

struct Operand {
  enum class Kind : std::uint8_t {
    kVariable,
    kConstant,  // A term that other operands may share.
    kTerm,
  };
  std::uint32_t index = kNone;
  Kind kind = Kind::kVariable;
  bool negated = false;          // Only for a condition.
  std::uint32_t origin = kNone;  // The instruction that makes the value, if only one can.
  Type wanted;

  bool is_variable(std::uint32_t variable) const {
    return kind == Kind::kVariable && index == variable;
  }
};

inline Operand folded(std::uint32_t term) { return {.index = term, .kind = Operand::Kind::kTerm}; }
inline Operand operator!(Operand condition) {
  condition.negated = !condition.negated;
  return condition;
}

// An instruction with its operands, or a joint of conditions that control flow was folded into.
struct Term {
  enum class Kind : std::uint8_t { kInstruction, kAnd, kOr, kChoice };
  Kind kind = Kind::kInstruction;
  bool hidden = false;    // It needs no statement: a jump, or a value that is shown where used.
  bool ordered = false;   // It, or a term in it, has an effect or depends on one.
  bool anchored = false;  // It was a branch's only statement, so the checker follows it.
  bool chained = false;   // It adds to the array or builder in operand 0, and yields that.
  std::uint32_t instruction = kNone;
  std::uint32_t allocation = kNone;  // The new-instance that this constructor call stands for too.
  dex::Run operands;                 // In the order that they are printed and evaluated.
  std::uint32_t result = kNone;      // The variable that it assigns.
  Guard guard = kCannotThrow;
  std::uint32_t weight = 0;        // Roughly, its length as text.
  std::uint32_t previous = kNone;  // The statement before it in its node.
  Type type;
};

// All the writes to a register that can reach a common read.
struct Variable {
  std::uint32_t definitions = 0;  // The value on entry counts as one.
  std::uint32_t uses = 0;
  Type type;
};

struct Routine {
  const program::Program& program;
  program::MethodId method;
  program::Body body;
  const program::ControlFlow& flow;

  std::vector<std::uint32_t> order;  // The live blocks, in reverse post-order.
  std::vector<Term> terms;           // One for each instruction, then those that folding adds.
  std::vector<Operand> operands;
  std::vector<Variable> variables;
  std::vector<std::uint32_t> parameters;               // Variables; the receiver comes first.
  std::vector<std::span<const program::Edge>> guards;  // The handlers of each Guard.

  const dex::Instruction& instruction(const Term& term) const {
    return flow.instructions()[term.instruction];
  }
  dex::Op op(const Term& term) const {
    return term.kind == Term::Kind::kInstruction ? instruction(term).op : dex::Op::kUnused;
  }
  std::span<Operand> operands_of(const Term& term) { return term.operands.of(operands); }
  std::span<const Operand> operands_of(const Term& term) const {
    return term.operands.of(operands);
  }
  Type type_of(const Operand& operand) const {
    return operand.kind == Operand::Kind::kVariable ? variables[operand.index].type
                                                    : terms[operand.index].type;
  }
  // The number in `operand`, if it is one.
  std::optional<std::int64_t> literal(const Operand& operand) const {
    if (operand.kind == Operand::Kind::kVariable) return std::nullopt;
    const Term& term = terms[operand.index];
    return op(term) == dex::Op::kConst ? std::optional(instruction(term).literal) : std::nullopt;
  }

  bool is_static() const { return (program.definition(method)->access & dex::kStatic) != 0; }
  Type named_type(const dex::Instruction& in) const {
    return program.descriptor(body.dex->types[in.index]);
  }
  const program::Field& field(const dex::Instruction& in) const {
    return program.field(body.dex->fields[in.index]);
  }
  const program::Method& callee(const dex::Instruction& in) const {
    return program.method(body.dex->methods[in.index]);
  }
  // Whether `term` calls a method of this name, on this class unless `owner` is empty.
  bool calls(const Term& term, Type owner, std::string_view name) const {
    if (!dex::is_invoke(op(term)) || op(term) == dex::Op::kInvokeCustom) return false;
    const program::Method& called = callee(instruction(term));
    return program.text(called.name) == name &&
           (owner.empty() || program.descriptor(called.owner) == owner);
  }

  // Calls `visit` with the term of every live instruction, each after those that dominate it.
  template <class Visit>
  void for_each_term(Visit visit) {
    for (const std::uint32_t block : order) {
      const auto [first, end] = flow.blocks()[block];
      for (std::uint32_t at = first; at < end; ++at) visit(terms[at]);
    }
  }
};

inline constexpr Type kStringType = "Ljava/lang/String;";
inline constexpr Type kBuilderType = "Ljava/lang/StringBuilder;";

// The steps that make a Routine, in order.

// Fills in the order, the guards and the terms. Operands and results name registers.
void read_terms(Routine& routine);
// Turns registers into variables, and shows constants, copies and allocations where they are used.
// With `plain`, or in code too tangled to resolve in bounded steps, a variable is a register.
void find_variables(Routine& routine, bool plain);
// Whether every path holds each lock that it releases. If so, monitor-exit cannot throw.
bool match_locks(Routine& routine);
void infer_types(Routine& routine);

// The type that one letter of an opcode's or a descriptor's stands for.
Type type_of_letter(char letter);

}  // namespace tripod::listing
