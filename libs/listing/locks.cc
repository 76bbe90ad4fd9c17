// Compilers guard the monitor-exit in a synchronized block's handler with that same handler. Unless
// it is known not to throw, every such block has to be shown with a loop in it.
#include <algorithm>

#include "listing/routine.h"

namespace tripod::listing {
namespace {

using dex::Op;

constexpr std::uint32_t kNoLock = kNone - 1;

// True if every block is reached, and always under the same locks, with no release ever throwing.
bool locks_balance(const Routine& routine) {
  const program::ControlFlow& flow = routine.flow;
  // The locks held are named by the latest monitor-enter, which remembers the one before.
  std::vector<std::uint32_t> on_entry(flow.blocks().size(), kNone);
  std::vector<std::uint32_t> outer(flow.instructions().size());
  const auto lock = [&](std::uint32_t at) { return routine.operands_of(routine.terms[at])[0]; };
  on_entry[0] = kNoLock;
  std::size_t reached = 0;
  for (std::vector<std::uint32_t> pending = {0}; !pending.empty(); ++reached) {
    const std::uint32_t block = pending.back();
    pending.pop_back();
    const auto [first, end] = flow.blocks()[block];
    std::uint32_t held = on_entry[block];
    std::uint32_t before_last = held;
    for (std::uint32_t at = first; at < end; ++at) {
      before_last = held;
      if (flow.instructions()[at].op == Op::kMonitorEnter) {
        const Operand taken = lock(at);
        const bool is_variable = taken.kind == Operand::Kind::kVariable;
        if (is_variable && routine.variables[taken.index].definitions != 1) return false;
        outer[at] = std::exchange(held, at);
      } else if (flow.instructions()[at].op == Op::kMonitorExit) {
        if (held == kNoLock) return false;
        if (lock(held).kind != lock(at).kind || lock(held).index != lock(at).index) return false;
        held = outer[held];
      }
    }
    for (const program::Edge& edge : flow.edges_from(block)) {
      const bool thrown = edge.kind == program::Edge::Kind::kException;
      if (thrown && flow.instructions()[end - 1].op == Op::kMonitorExit) continue;
      const std::uint32_t arriving = thrown ? before_last : held;
      if (on_entry[edge.to] == kNone) {
        on_entry[edge.to] = arriving;
        pending.push_back(edge.to);
      }
      if (on_entry[edge.to] != arriving) return false;
    }
  }
  return reached == routine.order.size();
}

}  // namespace

bool match_locks(Routine& routine) {
  const auto instructions = routine.flow.instructions();
  if (routine.guards.size() == 1) return false;
  if (std::ranges::count(instructions, Op::kMonitorExit, &dex::Instruction::op) == 0) return false;
  if (!locks_balance(routine)) return false;
  routine.for_each_term([&](Term& term) {
    if (routine.op(term) == Op::kMonitorExit) term.guard = kCannotThrow;
  });
  return true;
}

}  // namespace tripod::listing
