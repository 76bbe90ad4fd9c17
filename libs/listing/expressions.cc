// Only the statement just before a term is ever folded into it, so nothing moves past an effect or
// an assignment.
#include <algorithm>

#include "listing/graph.h"

namespace tripod::listing {
namespace {

using dex::Op;

bool reads(const Routine& routine, const Operand& operand, std::uint32_t variable) {
  if (operand.kind != Operand::Kind::kTerm) return operand.is_variable(variable);
  return std::ranges::any_of(routine.operands_of(routine.terms[operand.index]),
                             [&](const Operand& inner) { return reads(routine, inner, variable); });
}

bool is_append(const Routine& routine, const Term& term) {
  return routine.op(term) == Op::kInvokeVirtual && routine.calls(term, kBuilderType, "append");
}

// Whether `term` writes the next element of, or all of, the new array that `made` yields.
bool continues_array(const Routine& routine, const Term& term, const Term& made) {
  const Term* array = &made;
  std::int64_t filled = 0;
  for (; array->chained && routine.op(*array) == Op::kArrayPut; ++filled) {
    array = &routine.terms[routine.operands_of(*array)[0].index];
  }
  if (routine.op(*array) != Op::kNewArray || !array->type.starts_with('[')) return false;
  const auto length = routine.literal(routine.operands_of(*array)[0]);
  if (!length) return false;
  if (routine.op(term) == Op::kArrayPut) {
    return filled < length && routine.literal(routine.operands_of(term)[1]) == filled;
  }
  const auto data = dex::array_data(routine.body.code.instructions, routine.instruction(term));
  return filled == 0 && data && std::cmp_equal(data->elements.size() / data->element_size, *length);
}

// Whether `term` is a statement that goes on building what `made` has begun.
bool continues(const Routine& routine, const Term& term, const Term& made) {
  const auto operands = routine.operands_of(term);
  if (term.result != kNone || operands.empty() || !operands[0].is_variable(made.result)) {
    return false;
  }
  const Op op = routine.op(term);
  const bool builds =
      op == Op::kArrayPut || op == Op::kFillArrayData
          ? continues_array(routine, term, made)
          : is_append(routine, term) && (made.allocation != kNone || is_append(routine, made));
  return builds && std::ranges::none_of(operands.subspan(1), [&](const Operand& operand) {
           return reads(routine, operand, made.result);
         });
}

}  // namespace

void fold_operands(Routine& routine, Term& term, Node& node) {
  const auto operands = routine.operands_of(term);
  if (is_append(routine, term)) term.weight = 3;
  for (const Operand& operand : operands) {
    const bool is_constant = operand.kind == Operand::Kind::kConstant;
    term.weight += is_constant ? routine.terms[operand.index].weight : 3;
  }
  // An effect may only go to the left of the effects that followed it.
  auto first_ordered = operands.end();
  while (node.last != kNone) {
    const Term& made = routine.terms[node.last];
    if (made.result == kNone || !agree(made.guard, term.guard)) return;
    Variable& variable = routine.variables[made.result];
    if (variable.definitions != 1 || term.weight + made.weight > kMaxWeight) return;
    const auto slot = std::ranges::find_if(
        operands, [&](const Operand& operand) { return operand.is_variable(made.result); });
    if (slot == operands.end() || (made.ordered && slot >= first_ordered)) return;
    if (continues(routine, term, made)) {
      term.chained = true;
      term.result = made.result;
      term.type = made.type;
      --variable.uses;
    } else if (variable.uses != 1) {
      return;
    }
    slot->kind = Operand::Kind::kTerm;
    slot->index = std::exchange(node.last, made.previous);
    if (made.ordered) first_ordered = slot;
    term.ordered = term.ordered || made.ordered;
    term.guard = joint(term.guard, made.guard);
    term.weight += made.weight;
  }
}

}  // namespace tripod::listing
