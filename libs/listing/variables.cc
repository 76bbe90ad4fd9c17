#include <algorithm>

#include "listing/routine.h"

namespace tripod::listing {
namespace {

using dex::Op;
using program::Edge;
using program::IdTable;

constexpr std::size_t kStepsPerInstruction = 256;
constexpr std::size_t kGridCellsPerInstruction = 32;
constexpr std::size_t kMaxSteps = 1 << 22;
// A longer string that is used twice gets a variable.
constexpr std::size_t kMaxRepeatedBytes = 60;
constexpr std::size_t kMaxLongStrings = 8;  // In one call.
constexpr std::uint32_t kMaxParameters = 256;

// The register of each parameter, the receiver first.
std::vector<std::uint32_t> parameter_registers(const Routine& routine) {
  const program::Program& program = routine.program;
  const auto types = program.parameters(program.method(routine.method).proto);
  std::vector<std::uint32_t> registers;
  std::uint32_t next = routine.body.code.registers - routine.body.code.parameter_registers;
  registers.reserve(std::min<std::size_t>(types.size() + 1, kMaxParameters));
  if (!routine.is_static()) registers.push_back(next++);
  for (const program::TypeId type : types) {
    if (registers.size() == kMaxParameters) break;
    registers.push_back(next);
    next += program.descriptor(type) == "J" || program.descriptor(type) == "D" ? 2 : 1;
  }
  return registers;
}

// Joins the writes to a register that reach a common read. A source of a value is an instruction,
// or, numbered after those, a cell: what a register holds on entry to a block.
class WebFinder {
 public:
  explicit WebFinder(Routine& routine) : routine_(routine), first_cell_(routine.terms.size()) {
    const std::size_t grid = routine.flow.blocks().size() * routine.body.code.registers;
    if (grid <= kGridCellsPerInstruction * first_cell_) {
      grid_.resize(grid, kNone);
    } else {
      table_.emplace(first_cell_);
    }
    cells_.reserve((2 * first_cell_) + 8);
    pending_.reserve(first_cell_ + 8);
    if (routine.order.size() > 1) inputs_.reserve(2 * first_cell_);
  }

  // Leaves the routine as it was if it fails.
  bool find() {
    sources_.resize(routine_.operands.size());
    parameters_ = routine_.parameters;
    for (std::uint32_t& parameter : parameters_) parameter = enter(cell(0, parameter));
    for (const std::uint32_t block : routine_.order) read_block(block);
    if (!link_cells()) return false;
    find_origins();
    join_webs();
    number_variables();
    return true;
  }

 private:
  static constexpr std::uint32_t kMany = kNone - 1;

  struct Cell {
    std::uint32_t block;
    std::uint32_t reg;
    std::uint32_t last = kNone;         // The block's last write to the register.
    std::uint32_t before_last = kNone;  // The write before that one.
    std::uint32_t origin = kNone;       // The one instruction that reaches the cell, or kMany.
    dex::Run inputs;
    bool live = false;
  };
  struct Web {
    std::uint32_t parent;
    std::uint32_t variable = kNone;
    std::uint32_t reads = 0;  // That only this instruction reaches.
    bool needed = false;
  };

  std::uint32_t cell(std::uint32_t block, std::uint32_t reg) {
    const std::uint32_t registers = routine_.body.code.registers;
    std::uint32_t id = cells_.size();
    if (table_) {
      id = table_->intern(IdTable::mix(0, std::uint64_t{block} << 32 | reg), id, [&](auto known) {
        return cells_[known].block == block && cells_[known].reg == reg;
      });
    } else if (reg < registers) {  // A prototype can have more parameters than the code.
      std::uint32_t& known = grid_[(std::size_t{block} * registers) + reg];
      id = known = std::min(known, id);
    }
    if (id == cells_.size()) cells_.push_back({block, reg});
    return id;
  }

  std::uint32_t enter(std::uint32_t id) {
    if (!std::exchange(cells_[id].live, true)) pending_.push_back(id);
    return first_cell_ + id;
  }

  void read_block(std::uint32_t block) {
    const auto [first, end] = routine_.flow.blocks()[block];
    for (std::uint32_t at = first; at < end; ++at) {
      const Term& term = routine_.terms[at];
      for (std::uint32_t i = term.operands.first; i < term.operands.first + term.operands.count;
           ++i) {
        const std::uint32_t id = cell(block, routine_.operands[i].index);
        sources_[i] = cells_[id].last != kNone ? cells_[id].last : enter(id);
      }
      if (term.result == kNone) continue;
      Cell& written = cells_[cell(block, term.result)];
      written.before_last = std::exchange(written.last, at);
    }
  }

  bool link_cells() {
    const std::size_t limit = std::min(kStepsPerInstruction * first_cell_, kMaxSteps);
    while (!pending_.empty()) {
      const std::uint32_t id = pending_.back();
      pending_.pop_back();
      const auto edges = routine_.flow.edges_to(cells_[id].block);
      if (inputs_.size() + edges.size() > limit) return false;
      cells_[id].inputs = {static_cast<std::uint32_t>(inputs_.size()),
                           static_cast<std::uint32_t>(edges.size())};
      for (const Edge& edge : edges) {
        const std::uint32_t from = cell(edge.from, cells_[id].reg);
        std::uint32_t write = cells_[from].last;
        const bool undone = edge.kind == Edge::Kind::kException &&
                            write == routine_.flow.blocks()[edge.from].end - 1;
        if (undone) write = cells_[from].before_last;
        inputs_.push_back(write != kNone ? write : enter(from));
      }
    }
    return true;
  }

  std::uint32_t origin(std::uint32_t source) const {
    return source < first_cell_ ? source : cells_[source - first_cell_].origin;
  }

  void find_origins() {
    const auto offer = [&](std::uint32_t id, std::uint32_t write) {
      std::uint32_t& known = cells_[id].origin;
      if (known == write || known == kMany) return;
      known = known == kNone ? write : kMany;
      if (!inputs_.empty()) pending_.push_back(id);
    };
    for (std::uint32_t id = 0; id < cells_.size(); ++id) {
      if (cells_[id].block == 0) offer(id, kMany);
      for (const std::uint32_t input : cells_[id].inputs.of(inputs_)) {
        if (input < first_cell_) offer(id, input);
      }
    }
    if (inputs_.empty()) return;
    const program::Lists<std::uint32_t> outputs(cells_.size(), [&](auto add) {
      for (std::uint32_t id = 0; id < cells_.size(); ++id) {
        for (const std::uint32_t input : cells_[id].inputs.of(inputs_)) {
          if (input >= first_cell_) add(input - first_cell_, id);
        }
      }
    });
    while (!pending_.empty()) {
      const std::uint32_t id = pending_.back();
      pending_.pop_back();
      for (const std::uint32_t output : outputs[id]) offer(output, cells_[id].origin);
    }
  }

  bool stands_in_place(std::uint32_t write, const Term& reader) const {
    const Term& term = routine_.terms[write];
    const dex::Instruction& in = routine_.instruction(term);
    if (in.op != Op::kConstString) return in.op == Op::kConst;
    if (term.guard != kUnguarded && term.guard != reader.guard) return false;
    return (webs_[write].reads == 1 && reader.operands.count <= kMaxLongStrings) ||
           routine_.program.text(routine_.body.dex->strings[in.index]).size() <= kMaxRepeatedBytes;
  }

  void join_webs() {
    webs_.resize(first_cell_ + cells_.size());
    for (std::uint32_t source = 0; source < webs_.size(); ++source) webs_[source].parent = source;
    for (const std::uint32_t source : sources_) {
      if (origin(source) < kMany) ++webs_[origin(source)].reads;
    }
    routine_.for_each_term([&](const Term& term) {
      for (Operand& operand : routine_.operands_of(term)) {
        const std::uint32_t source = sources_[&operand - routine_.operands.data()];
        if (origin(source) < kMany) operand.origin = origin(source);
        if (operand.origin != kNone && stands_in_place(operand.origin, term)) {
          operand.kind = Operand::Kind::kConstant;
          operand.index = operand.origin;
        } else {
          need(operand.index = source);
        }
      }
    });
    for (const std::uint32_t source : parameters_) need(source);
    while (!pending_.empty()) {
      const std::uint32_t source = pending_.back();
      pending_.pop_back();
      for (const std::uint32_t input : cells_[source - first_cell_].inputs.of(inputs_)) {
        webs_[root(input)].parent = root(source);
        need(input);
      }
    }
  }

  void need(std::uint32_t source) {
    if (!std::exchange(webs_[source].needed, true) && source >= first_cell_) {
      pending_.push_back(source);
    }
  }

  std::uint32_t root(std::uint32_t source) {
    while (webs_[source].parent != source) {
      source = webs_[source].parent = webs_[webs_[source].parent].parent;
    }
    return source;
  }

  std::uint32_t variable(std::uint32_t source) {
    Web& web = webs_[root(source)];
    if (web.variable == kNone) {
      web.variable = routine_.variables.size();
      routine_.variables.emplace_back();
    }
    return web.variable;
  }

  void number_variables() {
    routine_.variables.reserve(first_cell_ + parameters_.size());
    std::ranges::transform(parameters_, routine_.parameters.begin(),
                           [&](std::uint32_t source) { return variable(source); });
    for (std::uint32_t id = 0; id < cells_.size(); ++id) {
      if (cells_[id].block != 0 || !webs_[first_cell_ + id].needed) continue;
      ++routine_.variables[variable(first_cell_ + id)].definitions;
    }
    routine_.for_each_term([&](Term& term) {
      for (Operand& operand : routine_.operands_of(term)) {
        if (operand.kind == Operand::Kind::kVariable) operand.index = variable(operand.index);
      }
      if (term.result == kNone) return;
      const Web& web = webs_[term.instruction];
      term.result = web.needed ? variable(term.instruction) : kNone;
      if (web.needed) {
        ++routine_.variables[term.result].definitions;
      } else if (const Op op = routine_.op(term);
                 op == Op::kConst || op == Op::kMove || (op == Op::kConstString && web.reads > 0)) {
        term.hidden = true;
      }
    });
  }

  Routine& routine_;
  std::uint32_t first_cell_;
  // One of these finds a cell: the grid where it is small enough.
  std::vector<std::uint32_t> grid_;
  std::optional<IdTable> table_;
  std::vector<Cell> cells_;
  std::vector<Web> webs_;
  std::vector<std::uint32_t> sources_;  // Of each operand.
  std::vector<std::uint32_t> parameters_;
  std::vector<std::uint32_t> inputs_;
  std::vector<std::uint32_t> pending_;
};

void use_registers(Routine& routine) {
  std::vector<std::uint32_t> used = routine.parameters;
  for (const Operand& operand : routine.operands) used.push_back(operand.index);
  routine.for_each_term([&](const Term& term) {
    if (term.result != kNone) used.push_back(term.result);
  });
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  const auto rename = [&](std::uint32_t& reg) {
    if (reg != kNone) reg = std::ranges::lower_bound(used, reg) - used.begin();
  };
  std::ranges::for_each(routine.parameters, rename);
  std::ranges::for_each(routine.operands, rename, &Operand::index);
  std::ranges::for_each(routine.terms, rename, &Term::result);
  // Counts above one keep every later step from folding them, and a register has no one type.
  routine.variables.resize(used.size(), {.definitions = 2, .uses = 2, .type = "?"});
}

// A variable that is written once, from a number or from another such variable, is that value.
void see_through_copies(Routine& routine) {
  std::vector<Operand> copied;
  const auto is_fixed = [&](std::uint32_t id) { return routine.variables[id].definitions == 1; };
  routine.for_each_term([&](Term& term) {
    if (term.hidden) return;
    for (Operand& operand : routine.operands_of(term)) {
      if (copied.empty() || operand.kind != Operand::Kind::kVariable) continue;
      Operand value = copied[operand.index];
      value.wanted = operand.wanted;
      if (value.index != kNone) operand = value;
    }
    if (routine.op(term) != Op::kMove || !is_fixed(term.result)) return;
    const Operand& value = routine.operands_of(term)[0];
    if (value.kind == Operand::Kind::kVariable ? is_fixed(value.index)
                                               : routine.literal(value).has_value()) {
      copied.resize(routine.variables.size());
      copied[term.result] = value;
      term.hidden = true;
    }
  });
}

// An allocation and its one constructor call become `new T(...)`, at the place of the call.
void join_constructors(Routine& routine) {
  // While this runs, an allocation's `previous` holds its constructor call, or kRefused.
  constexpr std::uint32_t kRefused = kNone - 1;
  routine.for_each_term([&](const Term& term) {
    if (term.hidden) return;
    const auto operands = routine.operands_of(term);
    for (std::size_t slot = operands.size(); slot-- > 0;) {
      if (operands[slot].origin == kNone) continue;
      Term& made = routine.terms[operands[slot].origin];
      if (routine.op(made) != Op::kNewInstance) continue;
      if (slot == 0 && routine.op(term) == Op::kInvokeDirect && routine.calls(term, {}, "<init>")) {
        const dex::Instruction& in = routine.instruction(made);
        const bool fits =
            made.previous == kNone && made.guard == term.guard && term.result == kNone &&
            routine.callee(routine.instruction(term)).owner == routine.body.dex->types[in.index];
        made.previous = fits ? term.instruction : kRefused;
      } else if (made.previous == kNone) {
        made.previous = kRefused;
      }
    }
  });
  routine.for_each_term([&](Term& made) {
    const std::uint32_t constructor = std::exchange(made.previous, kNone);
    if (constructor >= kRefused) return;
    Term& call = routine.terms[constructor];
    call.allocation = made.instruction;
    call.result = std::exchange(made.result, kNone);
    call.type = made.type;
    call.weight = made.weight;
    call.operands = {call.operands.first + 1, call.operands.count - 1};
    made.hidden = true;
  });
}

}  // namespace

void find_variables(Routine& routine, bool plain) {
  routine.parameters = parameter_registers(routine);
  if (plain || !WebFinder(routine).find()) {
    use_registers(routine);
    return;
  }
  see_through_copies(routine);
  join_constructors(routine);
  routine.for_each_term([&](const Term& term) {
    if (term.hidden) return;
    for (const Operand& operand : routine.operands_of(term)) {
      if (operand.kind == Operand::Kind::kVariable) ++routine.variables[operand.index].uses;
    }
  });
}

}  // namespace tripod::listing
