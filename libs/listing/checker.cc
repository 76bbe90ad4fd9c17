#include <algorithm>

#include "listing/reading.h"

namespace tripod::listing {
namespace {

using dex::Instruction;
using dex::Op;
using program::Edge;

constexpr std::uint32_t kUnknown = kNone - 1;
constexpr std::uint32_t kEndless = kNone - 2;  // A loop with no step in it.

// The first vertex from `start` on that is a step. `found` holds a step for each vertex that is one
// or whose answer is known, and kUnknown for the rest.
template <class Next>
std::uint32_t first_step(std::uint32_t start, std::vector<std::uint32_t>& found, Next next) {
  std::size_t length = 0;
  std::uint32_t at = start;
  for (; at != kNone && found[at] == kUnknown; at = next(at), ++length) found[at] = kEndless;
  const std::uint32_t step = at == kNone ? kNone : found[at];
  for (at = start; length > 0; at = next(at), --length) found[at] = step;
  return step;
}

// A handler's type, and the first step of its code.
using Handlers = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

// Drops the handlers that an earlier one always takes the exception from.
void drop_hidden(Handlers& handlers) {
  const auto all = std::ranges::find(handlers, kNone, &Handlers::value_type::first);
  if (all != handlers.end()) handlers.erase(all + 1, handlers.end());
  auto kept = handlers.begin();
  for (const auto& handler : handlers) {
    const auto is_same = [&](const auto& earlier) { return earlier.first == handler.first; };
    if (std::none_of(handlers.begin(), kept, is_same)) *kept++ = handler;
  }
  handlers.erase(kept, handlers.end());
}

class Checker {
 public:
  Checker(const program::ControlFlow& flow, bool locks_balance, const Reading& reading)
      : flow_(flow),
        locks_balance_(locks_balance),
        reading_(reading),
        in_text_(reading.points.size(), kUnknown),
        in_code_(flow.instructions().size(), kUnknown) {}

  Result<> check() {
    for (std::uint32_t id = 0; id < reading_.points.size(); ++id) {
      const std::uint32_t at = reading_.points[id].instruction;
      if (at != kNone) in_text_[id] = in_code_[at] = at;
    }
    for (std::uint32_t at = 0; at < in_code_.size(); ++at) {
      if (in_code_[at] == at || !flow_.is_live(flow_.block_of(at)) || may_be_silent(at)) continue;
      return fail("the instruction at {:04x} is left out", flow_.instructions()[at].offset);
    }
    if (text(0) != code(0)) return fail("the text starts in the wrong place");
    for (const Point& point : reading_.points) {
      if (point.instruction == kNone) continue;
      const Instruction& in = flow_.instructions()[point.instruction];
      if (!successors_agree(point)) return fail("wrong successor of {:04x}", in.offset);
      const bool throws = in.op == Op::kMonitorExit ? !locks_balance_ : in.can_throw();
      if (throws && !handlers_agree(point)) return fail("wrong handlers at {:04x}", in.offset);
    }
    return {};
  }

 private:
  // What has no effect may be shown where its value is used, and so may what only allocates.
  bool may_be_silent(std::uint32_t at) const {
    const Instruction& in = flow_.instructions()[at];
    if (in.op == Op::kGoto || in.op == Op::kConstString || in.op == Op::kNewInstance) return true;
    return in.op == Op::kNop || (in.writes_a() && !in.can_throw());
  }

  std::span<const Edge> edges(std::uint32_t at) const {
    const std::uint32_t block = flow_.block_of(at);
    return at + 1 == flow_.blocks()[block].end ? flow_.edges_from(block) : std::span<const Edge>();
  }

  std::uint32_t text(std::uint32_t point) {
    return first_step(point, in_text_, [&](auto id) { return reading_.points[id].next; });
  }
  std::uint32_t code(std::uint32_t instruction) {
    return first_step(instruction, in_code_, [&](std::uint32_t at) {
      return flow_.instructions()[at].op == Op::kGoto ? flow_.blocks()[edges(at)[0].to].first
                                                      : at + 1;
    });
  }
  std::uint32_t code(const Edge& edge) { return code(flow_.blocks()[edge.to].first); }

  bool successors_agree(const Point& point) {
    const std::uint32_t at = point.instruction;
    const Instruction& in = flow_.instructions()[at];
    if (!in.continues()) return point.next == kNone;
    const bool is_if = in.op == Op::kIf || in.op == Op::kIfZero;
    if (is_if != (point.taken != kNone) || (in.op == Op::kSwitch) != (point.cases != kNone)) {
      return false;
    }
    if (text(point.next) != code(at + 1)) return false;
    if (is_if) return text(point.taken) == code(edges(at)[1]);
    return in.op != Op::kSwitch || cases_agree(point);
  }

  bool cases_agree(const Point& point) {
    // A case that does what the default does may be left out.
    const std::uint32_t otherwise = text(point.next);
    std::vector<std::pair<std::int32_t, std::uint32_t>> shown;
    std::vector<std::pair<std::int32_t, std::uint32_t>> real;
    for (const auto [key, target] : reading_.switches[point.cases]) {
      if (text(target) != otherwise) shown.emplace_back(key, text(target));
    }
    for (const Edge& edge : edges(point.instruction).subspan(1)) {
      if (code(edge) != otherwise) real.emplace_back(edge.key, code(edge));
    }
    std::ranges::sort(shown);
    std::ranges::sort(real);
    return shown == real;
  }

  bool handlers_agree(const Point& point) {
    shown_.clear();
    real_.clear();
    for (std::uint32_t id = point.guard; id != kNone; id = reading_.tries[id].outer) {
      for (const auto [type, start] : reading_.tries[id].handlers) {
        shown_.emplace_back(type, text(start));
      }
    }
    for (const Edge& edge : edges(point.instruction)) {
      if (edge.kind == Edge::Kind::kException) real_.emplace_back(edge.caught.value, code(edge));
    }
    if (shown_ == real_) return true;
    drop_hidden(shown_);
    drop_hidden(real_);
    return shown_ == real_;
  }

  const program::ControlFlow& flow_;
  bool locks_balance_;
  const Reading& reading_;
  std::vector<std::uint32_t> in_text_;  // For first_step, by point.
  std::vector<std::uint32_t> in_code_;  // And by instruction.
  Handlers shown_;
  Handlers real_;
};

Result<> check_citations(const program::ControlFlow& flow, const pb::MethodCode& code) {
  const auto instructions = flow.instructions();
  std::vector<std::uint8_t> lines(instructions.back().offset + 1);
  const auto count = [&](std::uint32_t offset) {
    if (offset < lines.size() && lines[offset] < 2) ++lines[offset];
  };
  for (const pb::CodeLine& line : code.lines()) {
    if (!line.structural()) count(line.offset());
    std::ranges::for_each(line.folded(), count);
  }
  for (std::uint32_t at = 0; at < instructions.size(); ++at) {
    const Instruction& in = instructions[at];
    if (lines[in.offset] != 1 && in.can_throw() && flow.is_live(flow.block_of(at))) {
      return fail("the instruction at {:04x} is not on exactly one line", in.offset);
    }
  }
  return {};
}

}  // namespace

Result<> check(const program::ControlFlow& flow, bool locks_balance, const Printed& printed) {
  const Reading reading = TRIPOD_TRY(read_back(printed));
  TRIPOD_TRY(Checker(flow, locks_balance, reading).check());
  return check_citations(flow, printed.code);
}

}  // namespace tripod::listing
