// Bytecode leaves constants untyped: a zero may be null, false or 0.0. Their uses tell which.
#include <algorithm>

#include "listing/routine.h"

namespace tripod::listing {
namespace {

using dex::Op;

constexpr int kMaxRounds = 8;
constexpr std::size_t kMaxComparedBytes = 1024;

// A type that is true of a variable that holds both.
Type either(Type a, Type b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const bool same = a.size() <= kMaxComparedBytes ? a == b : a.data() == b.data();
  if (same) return a;
  if (is_reference(a) && is_reference(b)) return "L";
  if (is_integer(a) && is_integer(b)) return "I";
  return dex::is_wide(a[0]) || dex::is_wide(b[0]) ? "W" : "?";
}

class TypeFinder {
 public:
  explicit TypeFinder(Routine& routine) : routine_(routine), variables_(routine.variables) {}

  void find() {
    type_parameters();
    routine_.for_each_term([&](Term& term) { read(term); });
    settle();
    type_by_uses();
    for (Term* term : constants_) {
      Type& type = variables_[term->result].type;
      const dex::Instruction& in = routine_.instruction(*term);
      const bool is_bit = in.literal == 0 || in.literal == 1;
      if (type.empty()) type = dex::is_wide(in.info().types[0]) ? "J" : "Z";
      if (type == "Z" && !is_bit) type = "I";
    }
    if (!constants_.empty()) settle();
    routine_.for_each_term([&](const Term& term) { type_operands(term); });
  }

 private:
  void type_parameters() {
    const program::Program& program = routine_.program;
    const program::Method& method = program.method(routine_.method);
    const auto declare = [&](std::uint32_t id, program::TypeId type) {
      variables_[id].type = either(variables_[id].type, program.descriptor(type));
    };
    auto ids = std::span(routine_.parameters);
    if (!routine_.is_static()) {
      declare(ids[0], method.owner);
      ids = ids.subspan(1);
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
      declare(ids[i], program.parameters(method.proto)[i]);
    }
  }

  void read(Term& term) {
    const Op op = routine_.op(term);
    if (op == Op::kMoveException && term.hidden) term.type = caught(term);
    if (term.hidden && op != Op::kMoveException) return;
    if (op == Op::kConst) {
      constants_.push_back(&term);
    } else if (op == Op::kMove || op == Op::kArrayGet || is_logical(term)) {
      term.type = {};
      dependent_.push_back(&term);
    } else {
      assign(term);
    }
  }

  Type caught(const Term& term) const {
    Type type;
    for (const auto& edge : routine_.flow.edges_to(routine_.flow.block_of(term.instruction))) {
      type = either(
          type, edge.caught ? routine_.program.descriptor(edge.caught) : "Ljava/lang/Throwable;");
    }
    return type;
  }

  bool is_logical(const Term& term) const {
    const dex::Instruction& in = routine_.instruction(term);
    if ((in.op != Op::kBinary && in.op != Op::kBinaryLiteral) || in.info().types[0] != 'I') {
      return false;
    }
    const std::string_view symbol = dex::symbol(in.opcode);
    return symbol == "^" || symbol == "&" || symbol == "|";
  }

  // Whether that changed the variable's type.
  bool assign(const Term& term) {
    if (term.result == kNone) return false;
    Type& type = variables_[term.result].type;
    const Type before = std::exchange(type, either(type, term.type));
    return before.data() != type.data() && before != type;
  }

  Type derive(const Term& term) const {
    const dex::Instruction& in = routine_.instruction(term);
    const auto operands = routine_.operands_of(term);
    const Type first = routine_.type_of(operands[0]);
    if (in.op == Op::kMove) return first;
    if (in.op == Op::kArrayGet) {
      if (first.starts_with('[')) return first.substr(1);
      return first.empty() ? Type() : type_of_letter(in.info().types[0]);
    }
    const auto is_boolean = [&](const Operand& operand) {
      return routine_.type_of(operand) == "Z" || routine_.literal(operand) == 1;
    };
    const bool logical = in.op == Op::kBinary ? is_boolean(operands[1]) : in.literal == 1;
    return logical && is_boolean(operands[0]) ? "Z" : "I";
  }

  void settle() {
    for (int round = 0; round < kMaxRounds; ++round) {
      bool changed = false;
      for (Term* term : dependent_) {
        term->type = derive(*term);
        changed = assign(*term) || changed;
      }
      if (!changed) return;
    }
    // It is better to say nothing than to name a type that may be wrong.
    for (Term* term : dependent_) {
      term->type = is_reference(term->type) ? Type("L") : Type();
      if (term->result != kNone) variables_[term->result].type = term->type;
    }
    dependent_.clear();
  }

  // For the variables that no write gives a type.
  void type_by_uses() {
    const auto is_open = [&](const Term* term) {
      return term->result != kNone && variables_[term->result].type.empty();
    };
    if (std::ranges::none_of(constants_, is_open) && std::ranges::none_of(dependent_, is_open)) {
      return;
    }
    std::vector<Type> wanted(variables_.size());
    const auto want = [&](const Operand& operand, Type type) {
      if (operand.kind != Operand::Kind::kVariable) return;
      wanted[operand.index] = either(wanted[operand.index], type);
    };
    routine_.for_each_term([&](const Term& term) {
      if (term.hidden) return;
      type_operands(term);
      for (const Operand& operand : routine_.operands_of(term)) want(operand, operand.wanted);
    });
    for (std::size_t i = dependent_.size(); i-- > 0;) {
      const Term& term = *dependent_[i];
      if (routine_.op(term) == Op::kMove) want(routine_.operands_of(term)[0], wanted[term.result]);
    }
    for (std::size_t id = 0; id < variables_.size(); ++id) {
      // Bits that are read as two types are shown as an integer.
      const Type type = wanted[id] == "?" ? "I" : wanted[id] == "W" ? "J" : wanted[id];
      if (variables_[id].type.empty()) variables_[id].type = type;
    }
    for (const Term* term : dependent_) {
      if (is_open(term)) variables_[term->result].type = "I";
    }
  }

  // Where the opcode alone does not say what an operand is.
  void type_operands(const Term& term) {
    const auto operands = routine_.operands_of(term);
    const Op op = routine_.op(term);
    if (op == Op::kMove && !term.hidden) {
      if (!variables_[term.result].type.empty()) operands[0].wanted = variables_[term.result].type;
    } else if (op == Op::kArrayPut) {
      const Type array = routine_.type_of(operands[0]);
      if (array.starts_with('[')) operands[2].wanted = array.substr(1);
    } else if (op == Op::kIf) {
      for (const int side : {0, 1}) {
        const Type other = routine_.type_of(operands[1 - side]);
        operands[side].wanted = other.empty() ? "I" : other;
      }
    }
  }

  Routine& routine_;
  std::vector<Variable>& variables_;
  std::vector<Term*> constants_;  // That are assigned to a variable.
  std::vector<Term*> dependent_;  // Their type follows from their operands'.
};

}  // namespace

void infer_types(Routine& routine) { TypeFinder(routine).find(); }

}  // namespace tripod::listing
