#include "listing/expression_printer.h"

#include "listing/literals.h"

namespace tripod::listing {
namespace {

using dex::Instruction;
using dex::Op;

// The test opcodes come in pairs, each the opposite of the other.
std::uint8_t opposite(std::uint8_t test_opcode) { return test_opcode ^ 1; }

}  // namespace

ExpressionPrinter::ExpressionPrinter(const Routine& routine, const Decoded& decoded, Names& names,
                                     std::vector<Step>& steps)
    : routine_(routine),
      program_(routine.program),
      decoded_(decoded),
      names_(names),
      steps_(steps),
      variables_(routine.variables.size()),
      cited_(routine.flow.instructions().size()) {
  text.reserve(256);
  offsets.reserve(16);
}

const Term* ExpressionPrinter::term_of(const Operand& operand) const {
  return operand.kind == Operand::Kind::kVariable ? nullptr : &routine_.terms[operand.index];
}

bool ExpressionPrinter::is_this(const Operand& operand) const {
  return operand.kind == Operand::Kind::kVariable && variables_[operand.index] == "this";
}

void ExpressionPrinter::cite(const Term& term) {
  const auto instructions = routine_.flow.instructions();
  const bool has_result = term.instruction + 1 < instructions.size() &&
                          instructions[term.instruction + 1].op == Op::kMoveResult &&
                          routine_.terms[term.instruction + 1].hidden;
  for (const auto at :
       {term.allocation, term.instruction, has_result ? term.instruction + 1 : kNone}) {
    if (at == kNone || cited_[at]) continue;
    cited_[at] = true;
    offsets.push_back(instructions[at].offset);
  }
}

void ExpressionPrinter::run(const Term& term) {
  cite(term);
  steps_.push_back({Step::Kind::kRun, term.instruction});
}

std::string_view ExpressionPrinter::hint(const Term& term) const {
  const Op op = routine_.op(term);
  if (op == Op::kArrayLength) return "length";
  if (op == Op::kFieldGet) {
    return hint_from_member(program_.text(routine_.field(routine_.instruction(term)).name), false);
  }
  if (!dex::is_invoke(op) || op == Op::kInvokeCustom) return {};
  return hint_from_member(program_.text(routine_.callee(routine_.instruction(term)).name), true);
}

void ExpressionPrinter::put_variable(std::uint32_t id, std::string_view hint) {
  if (variables_[id].empty())
    variables_[id] = names_.new_variable(hint, routine_.variables[id].type);
  text += variables_[id];
}

void ExpressionPrinter::put_statement(const Term& term) {
  if (term.result == kNone || routine_.variables[term.result].uses == 0) {
    put_term(term, {}, true);
    return;
  }
  const Variable& variable = routine_.variables[term.result];
  const Op op = routine_.op(term);
  const bool shows_type = variable.type == term.type &&
                          (term.allocation != kNone || op == Op::kCheckCast ||
                           op == Op::kNewArray || op == Op::kFilledNewArray || term.chained);
  if (variables_[term.result].empty() && is_exact(variable.type) && !shows_type) {
    names_.put_type(text, variable.type);
    text += ' ';
  }
  put_variable(term.result, variable.definitions == 1 ? hint(term) : "");
  if (op == Op::kBinaryLiteral && routine_.operands_of(term)[0].is_variable(term.result)) {
    const Instruction& in = routine_.instruction(term);
    if (dex::symbol(in.opcode) == "+" && (in.literal == 1 || in.literal == -1)) {
      text += in.literal == 1 ? "++" : "--";
      run(term);
      return;
    }
  }
  text += " = ";
  put_term(term, variable.type, true);
}

void ExpressionPrinter::put_selector(const Term& term) {
  put_value(routine_.operands_of(term)[0]);
  run(term);
}

void ExpressionPrinter::bracket(std::size_t start, Rank rank, Rank least) {
  if (rank >= least) return;
  text.insert(start, 1, '(');
  text += ')';
}

void ExpressionPrinter::put_value(const Operand& operand, Rank least) {
  const Term* term = term_of(operand);
  // Bytecode may build a float from integer bits, with no conversion.
  const Type type = routine_.type_of(operand);
  const bool recast =
      (operand.wanted == "F" && type == "I") || (operand.wanted == "D" && type == "J");
  if (recast) text += "fromBits(";
  const std::size_t start = text.size();
  if (term == nullptr) {
    put_variable(operand.index);
  } else {
    const bool is_followed =
        operand.kind == Operand::Kind::kTerm && (term->ordered || term->anchored);
    const Rank rank = put_term(*term, recast ? type : operand.wanted, is_followed);
    bracket(start, rank, recast ? kChoice : least);
  }
  if (recast) text += ')';
}

std::optional<std::string_view> ExpressionPrinter::decoded(const Term& term) const {
  const Op op = routine_.op(term);
  if (!decoded_ || op == Op::kConstString || !is_reference(term.type)) return std::nullopt;
  const std::uint32_t maker = term.allocation != kNone ? term.allocation : term.instruction;
  return decoded_(routine_.method, routine_.flow.instructions()[maker].offset);
}

ExpressionPrinter::Rank ExpressionPrinter::put_term(const Term& term, Type wanted,
                                                    bool is_followed) {
  if (term.kind == Term::Kind::kChoice) return put_choice(term, wanted);
  const auto plain_text = decoded(term);
  if (plain_text) {
    text += "decoded(";
    put_string(*plain_text);
    text += ", ";
  }
  const Rank rank = put_instruction(term, wanted);
  if (is_followed) {
    run(term);
  } else {
    cite(term);
  }
  if (plain_text) text += ')';
  return plain_text ? kPrimary : rank;
}

ExpressionPrinter::Rank ExpressionPrinter::put_instruction(const Term& term, Type wanted) {
  const Instruction& in = routine_.instruction(term);
  const auto operands = routine_.operands_of(term);
  switch (in.op) {
    case Op::kMove: {
      Operand value = operands[0];
      if (!wanted.empty()) value.wanted = wanted;
      const bool is_bare = term_of(value) == nullptr || routine_.literal(value) >= 0;
      put_value(value);
      return is_bare ? kPrimary : kChoice;
    }
    case Op::kConst: {
      const std::size_t start = text.size();
      put_constant(text, in.literal, dex::is_wide(in.info().types[0]), wanted);
      return text[start] == '-' ? kUnary : kPrimary;
    }
    case Op::kConstString:
      put_string(program_.text(routine_.body.dex->strings[in.index]));
      break;
    case Op::kConstClass:
      names_.put_type(text, routine_.named_type(in));
      text += ".class";
      break;
    case Op::kConstHandle:
      text += in.info().table == dex::Table::kProto ? "methodType(" : "methodHandle(";
      text += std::to_string(in.index) + ")";
      break;
    case Op::kReturnVoid:
      text += "return";
      break;
    case Op::kReturn:
    case Op::kThrow:
      text += in.op == Op::kReturn ? "return " : "throw ";
      put_value(operands[0]);
      break;
    case Op::kMoveResult:
    case Op::kMoveException:
      put_intrinsic(in.op == Op::kMoveResult ? "lastResult" : "lastException", term);
      break;
    case Op::kMonitorEnter:
    case Op::kMonitorExit:
      put_intrinsic(in.op == Op::kMonitorEnter ? "lock" : "unlock", term);
      break;
    case Op::kCompare:
      put_intrinsic(dex::symbol(in.opcode), term);
      break;
    case Op::kCheckCast:
      text += '(';
      names_.put_type(text, term.type);
      text += ") ";
      put_value(operands[0], kUnary);
      return kUnary;
    case Op::kInstanceOf:
      put_value(operands[0], kUnary);
      text += " instanceof ";
      names_.put_type(text, routine_.named_type(in));
      return kRelation;
    case Op::kArrayLength:
      put_value(operands[0], kPrimary);
      text += ".length";
      break;
    case Op::kNewInstance:
      text += "allocate(";
      names_.put_type(text, term.type);
      text += ')';
      break;
    case Op::kNewArray:
      put_new_array(term);
      return kUnary;
    case Op::kFilledNewArray:
      text += "new ";
      names_.put_type(text, term.type);
      put_list(operands, "{}");
      break;
    case Op::kFillArrayData:
      if (term.chained) {
        put_array_literal(term);
        break;
      }
      text += "fill(";
      put_value(operands[0]);
      text += ", ";
      put_array_data(term, routine_.type_of(operands[0]));
      text += ')';
      break;
    case Op::kArrayGet:
    case Op::kArrayPut:
      if (term.chained) {
        put_array_literal(term);
        break;
      }
      put_value(operands[0], kPrimary);
      text += '[';
      put_value(operands[1]);
      text += in.op == Op::kArrayPut ? "] = " : "]";
      if (in.op == Op::kArrayPut) put_value(operands[2]);
      break;
    case Op::kFieldGet:
    case Op::kFieldPut:
    case Op::kStaticGet:
    case Op::kStaticPut:
      put_member(term);
      break;
    default:
      return dex::is_invoke(in.op) ? put_call(term) : put_arithmetic(term);
  }
  return kPrimary;
}

ExpressionPrinter::Rank ExpressionPrinter::put_arithmetic(const Term& term) {
  const Instruction& in = routine_.instruction(term);
  const auto operands = routine_.operands_of(term);
  std::string_view symbol = dex::symbol(in.opcode);
  const bool is_logical = term.type == "Z";
  if (in.op == Op::kUnary && symbol.empty()) {
    text += '(';
    names_.put_type(text, term.type);
    text += ") ";
    put_value(operands[0], kUnary);
    return kUnary;
  }
  if (in.op == Op::kUnary || (in.op == Op::kBinaryLiteral && is_logical && symbol == "^")) {
    text += is_logical ? "!" : symbol;
    put_value(operands[0], kPrimary);
    return kUnary;
  }
  if (symbol == "rsub") {
    put_integer(text, in.literal);
    text += " - ";
    put_value(operands[0], kProduct);
    return kSum;
  }
  const char sign = symbol[0];
  const Rank rank = sign == '+' || sign == '-'                  ? kSum
                    : sign == '*' || sign == '/' || sign == '%' ? kProduct
                    : sign == '<' || sign == '>'                ? kShift
                                                                : kBitwise;
  // Few readers know how shifts and bitwise operators bind, so their operands get brackets.
  put_value(operands[0], rank < kSum ? kUnary : rank);
  const bool subtracts = in.op == Op::kBinaryLiteral && sign == '+' && in.literal < 0;
  text += ' ';
  text += subtracts ? "-" : symbol;
  text += ' ';
  if (in.op == Op::kBinary) {
    put_value(operands[1], rank == kSum ? kProduct : kUnary);
  } else {
    put_integer(text, subtracts ? -in.literal : in.literal);
  }
  return rank == kShift ? kBitwise : rank;
}

void ExpressionPrinter::put_condition(const Operand& test, Rank least) {
  const Term& term = routine_.terms[test.index];
  const std::size_t start = text.size();
  if (term.kind == Term::Kind::kInstruction) {
    bracket(start, put_test(term, test.negated), least);
    cite(term);
    steps_.push_back({test.negated ? Step::Kind::kFails : Step::Kind::kHolds, term.instruction});
    return;
  }
  const bool is_and = (term.kind == Term::Kind::kAnd) != test.negated;
  const Rank rank = is_and ? kAnd : kOr;
  const auto operands = routine_.operands_of(term);
  steps_.push_back({is_and ? Step::Kind::kAnd : Step::Kind::kOr});
  put_condition(test.negated ? !operands[0] : operands[0], rank);
  text += is_and ? " && " : " || ";
  put_condition(test.negated ? !operands[1] : operands[1], rank);
  bracket(start, least == kOr && is_and ? kChoice : rank, least);
}

ExpressionPrinter::Rank ExpressionPrinter::put_test(const Term& term, bool negated) {
  const Instruction& in = routine_.instruction(term);
  const auto operands = routine_.operands_of(term);
  const std::uint8_t opcode = negated ? opposite(in.opcode) : in.opcode;
  const std::string_view symbol = dex::symbol(opcode);
  const Type type = routine_.type_of(operands[0]);
  const Term* inner = term_of(operands[0]);
  if (in.op == Op::kIfZero && inner != nullptr && routine_.op(*inner) == Op::kCompare) {
    return put_comparison(*inner, opcode);
  }
  Operand first = operands[0];
  if (in.op == Op::kIfZero && type == "Z" && (symbol == "==" || symbol == "!=")) {
    first.wanted = type;
    if (symbol == "==") text += '!';
    put_value(first, symbol == "==" ? kUnary : kEquality);
    return kEquality;
  }
  put_value(first, kShift);
  text += ' ';
  text += symbol;
  text += ' ';
  if (in.op == Op::kIf) {
    put_value(operands[1], kShift);
  } else {
    text += is_reference(type) ? "null" : "0";
  }
  return kEquality;
}

ExpressionPrinter::Rank ExpressionPrinter::put_comparison(const Term& compare,
                                                          std::uint8_t test_opcode) {
  // Every ordering of a NaN is false in Java. Where the bytecode's is true, the opposite is
  // negated.
  const std::string_view kind = dex::symbol(routine_.instruction(compare).opcode);
  const char direction = dex::symbol(test_opcode)[0];
  const bool true_for_nan =
      (kind == "cmpl" && direction == '<') || (kind == "cmpg" && direction == '>');
  if (true_for_nan) text += "!(";
  put_value(routine_.operands_of(compare)[0], kShift);
  text += ' ';
  text += dex::symbol(true_for_nan ? opposite(test_opcode) : test_opcode);
  text += ' ';
  put_value(routine_.operands_of(compare)[1], kShift);
  if (true_for_nan) text += ')';
  if (compare.ordered) {
    run(compare);
  } else {
    cite(compare);
  }
  return kEquality;
}

ExpressionPrinter::Rank ExpressionPrinter::put_choice(const Term& term, Type wanted) {
  const auto operands = routine_.operands_of(term);
  std::array arms = {operands[1], operands[2]};
  const auto first = routine_.literal(arms[0]);
  const auto second = routine_.literal(arms[1]);
  const Type type = term.type.empty() || term.type == "L" ? wanted : term.type;
  steps_.push_back({Step::Kind::kChoice});
  if (type == "Z" && ((first == 1 && second == 0) || (first == 0 && second == 1))) {
    if (first == 0) std::swap(arms[0], arms[1]);
    put_condition(first == 0 ? !operands[0] : operands[0]);
    for (const Operand& arm : arms) {
      run(*term_of(arm));
      steps_.push_back({Step::Kind::kEnd});
    }
    return kOr;
  }
  put_condition(operands[0], kChoice);
  for (Operand& arm : arms) {
    text += &arm == arms.data() ? " ? " : " : ";
    arm.wanted = type.empty() ? term.type : type;
    put_value(arm, &arm == arms.data() ? kOr : kChoice);
    steps_.push_back({Step::Kind::kEnd});
  }
  return kChoice;
}

}  // namespace tripod::listing
