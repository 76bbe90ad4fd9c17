#include "program/control_flow.h"

#include <algorithm>

namespace tripod::program {
namespace {

using dex::Instruction;
using dex::Op;

// Switches can share a table and instructions a handler list, so edges are not bounded by size.
constexpr std::size_t kEdgesPerInstruction = 32;
constexpr std::size_t kSpareEdges = 1 << 12;

bool registers_fit(const Instruction& instruction, std::uint32_t registers) {
  const std::array operands = {instruction.a, instruction.b, instruction.c};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const char type = instruction.info().types[i];
    if (type != 0 && operands[i] + (dex::is_wide(type) ? 1U : 0U) >= registers) return false;
  }
  for (std::uint32_t i = 0; i < instruction.argument_count; ++i) {
    if (instruction.argument(i) >= registers) return false;
  }
  return true;
}

}  // namespace

// Follows control from the entry, so that junk in dead code costs nothing. Until cut_blocks(), an
// edge joins instructions.
class ControlFlowBuilder {
 public:
  explicit ControlFlowBuilder(const Body& body) : body_(body) {}

  Result<ControlFlow> build() && {
    TRIPOD_TRY(decode_all());
    tries_ = TRIPOD_TRY(dex::read_tries(body_.code));
    marks_.resize(out_.instructions_.size() + 1);
    marks_[0].starts_block = true;
    for (pending_ = {0}; !pending_.empty();) {
      const std::uint32_t start = pending_.back();
      pending_.pop_back();
      TRIPOD_TRY(follow(start));
    }
    cut_blocks();
    return std::move(out_);
  }

 private:
  struct Mark {
    bool live = false;
    bool starts_block = false;
    bool has_edges = false;
  };

  Result<> decode_all() {
    const dex::Code& code = body_.code;
    if (code.units() == 0) return fail("the code is empty");
    if (code.parameter_registers > code.registers) return fail("more parameters than registers");
    out_.instructions_.reserve((code.units() / 2) + 2);
    for (std::uint32_t at = 0; at < code.units(); at += out_.instructions_.back().width) {
      out_.instructions_.push_back(TRIPOD_TRY(dex::decode(code.instructions, at)));
    }
    return {};
  }

  Result<> follow(std::uint32_t at) {
    for (; !marks_[at].live; ++at) {
      if (at == out_.instructions_.size()) return fail("control runs off the end of the code");
      marks_[at].live = true;
      const Instruction& instruction = out_.instructions_[at];
      if (!registers_fit(instruction, body_.code.registers)) {
        return fail("the instruction at {:04x} uses a register that does not exist",
                    instruction.offset);
      }
      const dex::Try* guard = instruction.can_throw() ? try_at(instruction.offset) : nullptr;
      const bool branches = instruction.op >= Op::kGoto && instruction.op <= Op::kIfZero &&
                            instruction.op != Op::kCompare;
      if (guard == nullptr && !branches && instruction.continues()) continue;
      marks_[at].has_edges = true;
      marks_[at + 1].starts_block = true;
      return add_edges(at, guard);
    }
    return {};
  }

  Result<> add_edges(std::uint32_t at, const dex::Try* guard) {
    const Instruction& instruction = out_.instructions_[at];
    const auto add = [&](std::uint32_t offset, Edge edge) -> Result<> {
      const bool is_next = edge.kind == Edge::Kind::kNext && at + 1 < out_.instructions_.size();
      const auto target = is_next ? at + 1 : out_.index_at(offset);
      if (!target) return fail("control goes from {:04x} to no instruction", instruction.offset);
      if (edges_.size() > (kEdgesPerInstruction * marks_.size()) + kSpareEdges) {
        return fail("too many branches");
      }
      edge.from = at;
      edge.to = *target;
      edges_.push_back(edge);
      marks_[*target].starts_block = true;
      pending_.push_back(*target);
      return {};
    };
    if (instruction.continues()) {
      TRIPOD_TRY(add(instruction.offset + instruction.width, {.kind = Edge::Kind::kNext}));
    }
    if (instruction.op == Op::kGoto || instruction.op == Op::kIf || instruction.op == Op::kIfZero) {
      TRIPOD_TRY(add(instruction.target, {.kind = Edge::Kind::kJump}));
    }
    if (instruction.op == Op::kSwitch) {
      const auto cases = TRIPOD_TRY(dex::switch_cases(body_.code.instructions, instruction));
      for (const auto [key, target] : cases) {
        TRIPOD_TRY(add(target, {.kind = Edge::Kind::kCase, .key = key}));
      }
    }
    if (guard == nullptr) return {};
    for (const auto [type, target] : guard->handlers) {
      const auto& types = body_.dex->types;
      const TypeId caught = type < types.size() ? types[type] : TypeId();
      TRIPOD_TRY(add(target, {.kind = Edge::Kind::kException, .caught = caught}));
    }
    return {};
  }

  const dex::Try* try_at(std::uint32_t offset) const {
    const auto found = std::ranges::upper_bound(tries_, offset, {}, &dex::Try::end);
    return found != tries_.end() && found->start <= offset ? &*found : nullptr;
  }

  void cut_blocks() {
    const auto count = static_cast<std::uint32_t>(out_.instructions_.size());
    out_.block_of_.reserve(count);
    for (std::uint32_t at = 0; at < count; ++at) {
      if (marks_[at].starts_block) {
        out_.blocks_.push_back({at, at});
        if (at > 0 && marks_[at - 1].live && !marks_[at - 1].has_edges) {
          edges_.push_back({at - 1, at, Edge::Kind::kNext});
        }
      }
      ++out_.blocks_.back().end;
      out_.block_of_.push_back(out_.blocks_.size() - 1);
    }
    for (Edge& edge : edges_) {
      edge.from = out_.block_of_[edge.from];
      edge.to = out_.block_of_[edge.to];
    }
    out_.edges_from_ = Lists<Edge>(out_.blocks_.size(), [&](auto add) {
      for (const Edge& edge : edges_) add(edge.from, edge);
    });
    out_.edges_to_ = Lists<Edge>(out_.blocks_.size(), [&](auto add) {
      for (const Edge& edge : edges_) add(edge.to, edge);
    });
  }

  const Body& body_;
  std::vector<dex::Try> tries_;
  std::vector<Mark> marks_;
  std::vector<std::uint32_t> pending_;
  std::vector<Edge> edges_;
  ControlFlow out_;
};

Result<ControlFlow> ControlFlow::build(const Body& body) {
  return ControlFlowBuilder(body).build();
}

std::optional<std::uint32_t> ControlFlow::index_at(std::uint32_t offset) const {
  const auto found = std::ranges::lower_bound(instructions_, offset, {}, &Instruction::offset);
  if (found == instructions_.end() || found->offset != offset) return std::nullopt;
  return found - instructions_.begin();
}

}  // namespace tripod::program
