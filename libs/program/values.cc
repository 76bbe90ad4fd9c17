#include "program/values.h"

#include <algorithm>

namespace tripod::program {
namespace {

using dex::Instruction;
using dex::Op;

constexpr std::int64_t kStepsPerInstruction = 512;
constexpr Value kUndefined = UINT32_MAX;

}  // namespace

// Reading a register that its block has not written makes a Join: whatever the register holds as
// the block starts. Joins are numbered after the values, linked backwards along edges, then
// flattened.
class ValuesBuilder {
 public:
  ValuesBuilder(const Program& program, MethodId method, const Body& body, ControlFlow flow)
      : program_(program),
        body_(body),
        current_(body.code.registers),
        join_table_(flow.instructions().size()) {
    out_.flow_ = std::move(flow);
    out_.dex_ = body.dex;
    steps_ = kStepsPerInstruction * std::ssize(out_.flow_.instructions());
    read_.reserve(2 * out_.flow_.instructions().size());
    writes_.reserve(out_.flow_.instructions().size());
    out_.first_operand_.reserve(out_.flow_.instructions().size() + 1);
    std::uint32_t at = body.code.registers - body.code.parameter_registers;
    if ((program.definition(method)->access & dex::kStatic) == 0) parameters_.push_back(at++);
    for (const TypeId type : program.parameters(program.method(method).proto)) {
      parameters_.push_back(std::exchange(at, at + width(type)));
    }
    out_.parameter_count_ = parameters_.size();
    first_join_ = out_.parameter(out_.parameter_count_);
  }

  Result<Values> build() && {
    for (std::uint32_t block = 0; block < out_.flow_.blocks().size(); ++block) read_block(block);
    out_.first_operand_.push_back(read_.size());
    first_write_.push_back(writes_.size());
    // Linking one Join may add more.
    for (std::uint32_t join = 0; join < joins_.size() && steps_ >= 0; ++join) link(join);
    out_.operands_.reserve(read_.size());
    for (const Value value : read_) {
      if (steps_ < 0) return fail("its registers are too tangled to follow");
      out_.operands_.push_back(flatten(value));
      steps_ -= out_.operands_.back().count;
    }
    out_.uses_ = Lists<Operand>(first_join_, [&](auto add) {
      for (std::uint32_t at = 0; at < out_.flow_.instructions().size(); ++at) {
        for (std::uint32_t slot = 0; slot < out_.operand_count(at); ++slot) {
          for (const Value origin : out_.origins({at, slot})) add(origin, {at, slot});
        }
      }
    });
    return std::move(out_);
  }

 private:
  struct Held {
    std::uint32_t block = UINT32_MAX;
    Value value = kUndefined;
  };
  struct Write {
    std::uint32_t reg;
    std::uint32_t instruction;
    Value value;
  };
  struct Join {
    std::uint32_t block;
    std::uint32_t reg;
    dex::Run inputs;
    std::optional<dex::Run> flat;
  };

  std::uint32_t width(TypeId type) const {
    const std::string_view descriptor = program_.descriptor(type);
    return descriptor == "J" || descriptor == "D" ? 2 : 1;
  }

  void read_block(std::uint32_t block) {
    first_write_.push_back(writes_.size());
    const auto [first, end] = out_.flow_.blocks()[block];
    for (std::uint32_t at = first; at < end; ++at) {
      out_.first_operand_.push_back(read_.size());
      if (!out_.flow_.is_live(block)) continue;
      const Instruction& instruction = out_.instruction(at);
      Value made = at;
      if (instruction.op == Op::kMove) {
        made = held(block, instruction.b);
      } else if (instruction.op == Op::kMoveResult) {
        made = at == 0 ? kUndefined : at - 1;
      } else if (instruction.argument_count > 0) {
        read_arguments(block, instruction);
      } else {
        const std::array registers = {instruction.a, instruction.b, instruction.c};
        for (std::size_t i = instruction.writes_a() ? 1 : 0; i < registers.size(); ++i) {
          if (instruction.info().types[i] != 0) read_.push_back(held(block, registers[i]));
        }
      }
      if (!instruction.writes_a()) continue;
      current_[instruction.a] = {block, made};
      writes_.push_back({instruction.a, at, made});
    }
  }

  void read_arguments(std::uint32_t block, const Instruction& call) {
    std::span<const TypeId> types;
    bool has_receiver = false;
    if (call.op >= Op::kInvokeVirtual && call.op <= Op::kInvokeInterface) {
      types = program_.parameters(program_.method(body_.dex->methods[call.index]).proto);
      has_receiver = call.op != Op::kInvokeStatic;
    } else if (call.op == Op::kInvokeCustom) {
      const auto site = dex::call_site(body_.dex->file, call.index);
      if (site) types = program_.parameters(body_.dex->protos[site->proto]);
    }
    std::uint32_t at = 0;
    if (has_receiver) read_.push_back(held(block, call.argument(at++)));
    for (std::size_t i = 0; at < call.argument_count; ++i) {
      read_.push_back(held(block, call.argument(at)));
      at += i < types.size() ? width(types[i]) : 1;
    }
  }

  Value held(std::uint32_t block, std::uint32_t reg) {
    Held& held = current_[reg];
    if (held.block != block) held = {block, on_entry(block, reg)};
    return held.value;
  }

  Value on_entry(std::uint32_t block, std::uint32_t reg) {
    if (block == 0 && out_.flow_.edges_to(0).empty()) return parameter_in(reg);
    const std::uint32_t join = join_table_.intern(
        IdTable::mix(0, std::uint64_t{block} << 32 | reg), joins_.size(), [&](std::uint32_t known) {
          return joins_[known].block == block && joins_[known].reg == reg;
        });
    if (join == joins_.size()) joins_.push_back({block, reg});
    return first_join_ + join;
  }

  Value parameter_in(std::uint32_t reg) const {
    const auto found = std::ranges::lower_bound(parameters_, reg);
    if (found == parameters_.end() || *found != reg) return kUndefined;
    return out_.parameter(found - parameters_.begin());
  }

  Value along(const Edge& edge, std::uint32_t reg) {
    const std::uint32_t last = out_.flow_.blocks()[edge.from].end - 1;
    for (std::uint32_t i = first_write_[edge.from + 1]; i-- > first_write_[edge.from]; --steps_) {
      const Write& write = writes_[i];
      const bool interrupted = edge.kind == Edge::Kind::kException && write.instruction == last;
      if (write.reg == reg && !interrupted) return write.value;
    }
    return on_entry(edge.from, reg);
  }

  void link(std::uint32_t join) {
    const std::uint32_t block = joins_[join].block;
    const std::uint32_t reg = joins_[join].reg;
    const auto first = static_cast<std::uint32_t>(inputs_.size());
    if (block == 0) inputs_.push_back(parameter_in(reg));
    for (const Edge& edge : out_.flow_.edges_to(block)) inputs_.push_back(along(edge, reg));
    joins_[join].inputs = {first, static_cast<std::uint32_t>(inputs_.size()) - first};
    steps_ -= 4 * joins_[join].inputs.count;
  }

  dex::Run flatten(Value start) {
    auto& origins = out_.origins_;
    const auto first = static_cast<std::uint32_t>(origins.size());
    if (start == kUndefined) return {};
    if (start < first_join_) {
      origins.push_back(start);
      return {first, 1};
    }
    std::optional<dex::Run>& flat = joins_[start - first_join_].flat;
    if (flat) return *flat;
    seen_by_.resize(first_join_ + joins_.size(), kUndefined);
    for (stack_ = {start}; !stack_.empty(); --steps_) {
      const Value value = stack_.back();
      stack_.pop_back();
      if (value == kUndefined || std::exchange(seen_by_[value], start) == start) continue;
      if (value < first_join_) {
        origins.push_back(value);
        continue;
      }
      const Join& join = joins_[value - first_join_];
      const auto next = join.flat ? join.flat->of(origins) : join.inputs.of(inputs_);
      stack_.insert(stack_.end(), next.begin(), next.end());
    }
    std::sort(origins.begin() + first, origins.end());
    flat = dex::Run{first, static_cast<std::uint32_t>(origins.size()) - first};
    return *flat;
  }

  const Program& program_;
  const Body& body_;
  std::int64_t steps_ = 0;
  Value first_join_ = 0;
  std::vector<std::uint32_t> parameters_;  // Their registers.
  std::vector<Held> current_;              // By register.
  std::vector<Value> read_;                // By operand.
  std::vector<Write> writes_;
  std::vector<std::uint32_t> first_write_;  // By block.
  std::vector<Join> joins_;
  IdTable join_table_;
  std::vector<Value> inputs_;
  std::vector<Value> seen_by_;
  std::vector<Value> stack_;
  Values out_;
};

Result<Values> Values::build(const Program& program, MethodId method) {
  const std::optional<Body> body = program.body(method);
  if (!body) return fail("it has no readable code");
  return ValuesBuilder(program, method, *body, TRIPOD_TRY(ControlFlow::build(*body))).build();
}

}  // namespace tripod::program
