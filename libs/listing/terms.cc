#include <algorithm>

#include "listing/routine.h"
#include "listing/walk.h"

namespace tripod::listing {
namespace {

using dex::Instruction;
using dex::Op;
using program::Edge;
using program::IdTable;

// Text past this does not count towards a term's weight, so that a long string can stay in place.
constexpr std::size_t kMaxTextWeight = 30;

class TermReader {
 public:
  explicit TermReader(Routine& routine) : routine_(routine), program_(routine.program) {}

  void read() {
    const program::ControlFlow& flow = routine_.flow;
    routine_.order = reverse_post_order(flow.blocks().size(), 0, [&](auto block, auto add) {
      for (const Edge& edge : flow.edges_from(block)) add(edge.to);
    });
    routine_.terms.reserve(flow.instructions().size() * 9 / 8);
    routine_.terms.resize(flow.instructions().size());
    routine_.operands.reserve(flow.instructions().size() * 2);
    routine_.guards.emplace_back();
    for (const std::uint32_t block : routine_.order) {
      const auto [first, end] = flow.blocks()[block];
      for (std::uint32_t at = first; at < end; ++at) read_term(at);
      if (routine_.body.code.try_count > 0) guard(routine_.terms[end - 1], flow.edges_from(block));
    }
  }

 private:
  void read_term(std::uint32_t at) {
    Term& term = routine_.terms[at];
    term.instruction = at;
    const Instruction& in = routine_.instruction(term);
    term.ordered = in.can_throw();
    term.guard = term.ordered ? kUnguarded : kCannotThrow;
    term.hidden = in.op == Op::kNop || in.op == Op::kGoto;
    term.weight = 4;
    term.type = type_of_letter(in.info().types[0]);
    if (in.writes_a() || in.op == Op::kCheckCast) term.result = in.a;
    if (in.op == Op::kMoveResult && follows_call(at)) {
      routine_.terms[at - 1].result = std::exchange(term.result, kNone);
      term.hidden = true;
    }
    if (in.op == Op::kMoveException) read_caught(term);
    term.operands.first = routine_.operands.size();
    read_operands(term, in);
    term.operands.count = routine_.operands.size() - term.operands.first;
  }

  bool follows_call(std::uint32_t at) const {
    const program::ControlFlow& flow = routine_.flow;
    if (at == 0) return false;
    const Op before = flow.instructions()[at - 1].op;
    if (!dex::is_invoke(before) && before != Op::kFilledNewArray) return false;
    if (flow.block_of(at) == flow.block_of(at - 1)) return true;
    const auto edges = flow.edges_to(flow.block_of(at));
    return edges.size() == 1 && edges[0].kind == Edge::Kind::kNext;
  }

  // A catch clause shows it, unless control can also arrive with no exception.
  void read_caught(Term& term) const {
    const program::ControlFlow& flow = routine_.flow;
    const std::uint32_t block = flow.block_of(term.instruction);
    if (block == 0 || flow.blocks()[block].first != term.instruction) return;
    const auto edges = flow.edges_to(block);
    term.hidden = std::ranges::all_of(edges, [](const Edge& edge) {  //
      return edge.kind == Edge::Kind::kException;
    });
  }

  void read_operands(Term& term, const Instruction& in) {
    const auto add_a = [&] { add(in.a, type_of_letter(in.info().types[0])); };
    const auto add_b = [&] { add(in.b, type_of_letter(in.info().types[1])); };
    const auto add_c = [&] { add(in.c, type_of_letter(in.info().types[2])); };
    switch (in.op) {
      case Op::kReturn:
        add(in.a, type(program_.return_type(program_.method(routine_.method).proto)));
        break;
      case Op::kConstString:
        term.type = kStringType;
        weigh(term, program_.text(routine_.body.dex->strings[in.index]));
        break;
      case Op::kConstClass:
        term.type = "Ljava/lang/Class;";
        term.weight += 16;
        break;
      case Op::kNewArray:
        add_b();
        [[fallthrough]];
      case Op::kNewInstance:
        term.type = routine_.named_type(in);
        term.weight += 16;
        break;
      case Op::kCheckCast:
        term.type = routine_.named_type(in);
        term.weight += 12;
        [[fallthrough]];
      case Op::kMonitorEnter:
      case Op::kMonitorExit:
      case Op::kFillArrayData:
      case Op::kThrow:
      case Op::kSwitch:
        add_a();
        break;
      case Op::kIf:
      case Op::kIfZero: {
        // References and booleans are tested for equality by the opcodes for integers.
        const Type wanted = dex::symbol(in.opcode)[0] == '<' || dex::symbol(in.opcode)[0] == '>'
                                ? Type("I")
                                : Type();
        add(in.a, wanted);
        if (in.op == Op::kIf) add(in.b, wanted);
        break;
      }
      case Op::kInstanceOf:
        term.weight += 20;
        [[fallthrough]];
      case Op::kMove:
      case Op::kArrayLength:
      case Op::kUnary:
      case Op::kBinaryLiteral:
        add_b();
        break;
      case Op::kCompare:
      case Op::kArrayGet:
      case Op::kArrayPut:
      case Op::kBinary:
        add_b();
        add_c();
        if (in.op == Op::kArrayPut) add_a();
        break;
      case Op::kFieldGet:
      case Op::kFieldPut:
      case Op::kStaticGet:
      case Op::kStaticPut:
        term.type = type(routine_.field(in).type);
        weigh(term, program_.text(routine_.field(in).name));
        if (in.op <= Op::kFieldPut) add_b();
        if (!in.writes_a()) add(in.a, term.type);
        break;
      case Op::kFilledNewArray:
        term.type = routine_.named_type(in);
        term.weight += 12;
        for (std::uint32_t i = 0; i < in.argument_count; ++i) {
          add(in.argument(i), term.type.starts_with('[') ? term.type.substr(1) : Type());
        }
        break;
      default:
        if (dex::is_invoke(in.op)) read_call(term, in);
    }
  }

  void read_call(Term& term, const Instruction& in) {
    std::uint32_t next = 0;
    std::uint32_t proto_index = in.op == Op::kInvokePolymorphic ? in.literal : kNone;
    program::ProtoId proto;
    if (in.op == Op::kInvokeCustom) {
      const auto site = dex::call_site(routine_.body.dex->file, in.index);
      if (site) proto_index = site->proto;
      term.weight += 40;
    } else {
      const program::Method& callee = routine_.callee(in);
      proto = callee.proto;
      weigh(term, program_.text(callee.name));
      if (in.op == Op::kInvokeStatic) term.weight += 10;
      if (in.op != Op::kInvokeStatic && in.argument_count > 0) {
        add(in.argument(next++), type(callee.owner));
      }
    }
    const auto& protos = routine_.body.dex->protos;
    if (proto_index < protos.size()) proto = protos[proto_index];
    if (proto) term.type = type(program_.return_type(proto));
    // Registers that the prototype does not account for are shown all the same.
    auto parameters = proto ? program_.parameters(proto) : std::span<const program::TypeId>();
    while (next < in.argument_count) {
      const Type wanted = parameters.empty() ? Type() : type(parameters.front());
      if (!parameters.empty()) parameters = parameters.subspan(1);
      add(in.argument(next), wanted);
      next += wanted == "J" || wanted == "D" ? 2 : 1;
    }
  }

  void guard(Term& term, std::span<const Edge> edges) {
    const auto first = std::ranges::find(edges, Edge::Kind::kException, &Edge::kind);
    if (first == edges.end()) return;
    const std::span<const Edge> handlers(first, edges.end());
    const auto key = [](const Edge& edge) {
      return std::uint64_t{edge.to} << 32 | edge.caught.value;
    };
    std::uint64_t hash = 0;
    for (const Edge& edge : handlers) hash = IdTable::mix(hash, key(edge));
    if (!guards_) guards_.emplace();
    term.guard = guards_->intern(hash, routine_.guards.size(), [&](Guard known) {
      return std::ranges::equal(routine_.guards[known], handlers, {}, key, key);
    });
    if (term.guard == routine_.guards.size()) routine_.guards.push_back(handlers);
  }

  void add(std::uint32_t reg, Type wanted) {
    routine_.operands.push_back({.index = reg, .wanted = wanted});
  }
  Type type(program::TypeId id) const { return program_.descriptor(id); }
  static void weigh(Term& term, std::string_view text) {
    term.weight += std::min(text.size(), kMaxTextWeight);
  }

  Routine& routine_;
  const program::Program& program_;
  std::optional<IdTable> guards_;
};

}  // namespace

Type type_of_letter(char letter) {
  constexpr std::string_view kLetters = "LIZJFDBCS";
  for (const char& known : kLetters) {
    if (known == letter) return {&known, 1};
  }
  return {};
}

void read_terms(Routine& routine) { TermReader(routine).read(); }

}  // namespace tripod::listing
