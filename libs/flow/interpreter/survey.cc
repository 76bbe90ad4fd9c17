#include "flow/interpreter/survey.h"

#include <algorithm>

#include "flow/interpreter/codecs.h"

namespace tripod::flow::interpreter {
namespace {

using dex::Instruction;
using dex::Op;

constexpr std::int64_t kStepsPerCall = 6'000'000;
// A loop that keeps doing unknown things may never end, so it is soon treated as an unknown one.
constexpr int kMaxUnknownTurns = 4;
constexpr int kMaxTurns = 1 << 17;

bool is_string(const Value& value) {
  return value.object != nullptr && value.object->kind == Object::Kind::kString;
}

// What a wrong key or a first layer of encoding gives is not.
bool is_text(std::u16string_view text) {
  return !text.empty() && std::ranges::none_of(text, [](char16_t unit) {
    const bool is_space = unit == '\t' || unit == '\n' || unit == '\r';
    return (unit < ' ' && !is_space) || (unit >= 0x7f && unit < 0xa0) || unit >= 0xfffd;
  });
}

bool is_in_one_case(std::u16string_view text) {
  const auto has = [&](char16_t first, char16_t last) {
    return std::ranges::any_of(text, [&](char16_t unit) { return unit >= first && unit <= last; });
  };
  return !has('a', 'z') || !has('A', 'Z');
}

// Whether a call only trimmed, quoted or recased the plain strings that it was given.
bool only_formats(const Object& result, std::span<const Value> arguments) {
  constexpr std::size_t kLeast = 3;
  constexpr std::size_t kMost = 512;
  if (result.text.size() < kLeast || result.text.size() > kMost) return false;
  const std::string made = upper_name(result.text);
  bool any = false;
  for (const Value& argument : arguments) {
    if (!is_string(argument)) continue;
    const std::u16string_view text = argument.object->text;
    if (argument.object->decoder || text.size() < kLeast || text.size() > kMost) return false;
    const std::string given = upper_name(text);
    const bool is_part =
        given.find(made) != std::string::npos || made.find(given) != std::string::npos;
    if (!is_part || given.find('?') != std::string::npos) return false;
    // Recasing makes or takes text in one case, or changes a first letter. A swap hides the text.
    const std::u16string_view result_text = result.text;
    const bool keeps_case = text.find(result_text.substr(1)) != std::u16string_view::npos ||
                            result_text.find(text.substr(1)) != std::u16string_view::npos;
    if (!keeps_case && !is_in_one_case(text) && !is_in_one_case(result_text)) return false;
    any = true;
  }
  return any;
}

}  // namespace

Survey::Survey(Machine& machine, const Members& members, Library& library,
               const std::vector<bool>& decoders, Fields::Scope& scope, const Routine& routine)
    : machine_(machine),
      members_(members),
      library_(library),
      decoders_(decoders),
      scope_(scope),
      flow_(routine.flow),
      frame_{scope.method, &routine, std::vector<Value>(routine.body.code.registers)},
      reach_(flow_.instructions().size()),
      results_(flow_.instructions().size()) {}

bool Survey::run() {
  scope_.region.author = scope_.method;
  if (!run_stretch(0) || !settle()) return false;
  // Code behind a constant test or an exception that never comes still has strings to show.
  scope_.in_dead_code = true;
  starts_.clear();
  for (std::uint32_t block = 0; block < flow_.blocks().size(); ++block) {
    const std::uint32_t first = flow_.blocks()[block].first;
    if (reach_[first] != Reach::kNone || !flow_.is_live(block)) continue;
    std::ranges::fill(frame_.registers, Value());
    if (!arrive(first, false) || !settle()) return false;
  }
  return scope_.stage != Fields::Scope::Stage::kFailed;
}

bool Survey::settle() {
  scope_.forked = true;
  while (true) {
    machine_.fields().forget_assignments();
    if (std::exchange(scope_.region.stale, false)) {
      for (const auto& [at, registers] : starts_) pending_.insert(at);
    }
    if (pending_.empty()) return true;
    const std::uint32_t at = pending_.extract(pending_.begin()).value();
    if (!machine_.heap().spend(std::ssize(frame_.registers) / 4)) return false;
    frame_.registers = starts_[at];
    frame_.result = {};
    machine_.heap().begin_stretch();
    if (!run_stretch(at)) return false;
  }
}

bool Survey::arrive(std::uint32_t at, bool by_exception) {
  Heap& heap = machine_.heap();
  if (!heap.spend(1 + (std::ssize(frame_.registers) / 2))) return false;
  const bool is_new = !starts_.contains(at);
  if (is_new && !heap.reserve(frame_.registers.size() * sizeof(Value))) return false;
  std::vector<Value>& start = starts_[at];
  if (is_new) {
    start = frame_.registers;
    pending_.insert(at);
  }
  for (std::size_t i = 0; i < start.size(); ++i) {
    Value& held = start[i];
    const Value& arriving = frame_.registers[i];
    if (is_string(held) && held.object != arriving.object &&
        !heap.spend(std::ssize(held.object->text) / 64)) {
      return false;
    }
    // A handler sees no mutable object, since the stretch that made it goes on changing it.
    const bool withheld =
        by_exception && arriving.object != nullptr && arriving.object->is_mutable();
    if (!withheld && same(held, arriving)) {
      if (arriving.maybe_null && !std::exchange(held.maybe_null, true)) pending_.insert(at);
      continue;
    }
    // An unknown register may now be another name for either.
    if (!by_exception) heap.lose(arriving);
    if (!is_new) heap.lose(held);
    if (std::exchange(held, {}).known) pending_.insert(at);
  }
  return true;
}

bool Survey::leave_by(std::uint32_t at, bool by_exception) {
  const std::uint32_t block = flow_.block_of(at);
  if (flow_.blocks()[block].end != at + 1) return true;
  return std::ranges::all_of(flow_.edges_from(block), [&](const program::Edge& edge) {
    return (edge.kind == program::Edge::Kind::kException) != by_exception ||
           arrive(flow_.blocks()[edge.to].first, by_exception);
  });
}

bool Survey::run_stretch(std::uint32_t at) {
  int turns = 0;
  int unknown_turns = 0;
  bool missed = false;
  while (machine_.heap().spend(1)) {
    if (scope_.in_dead_code && reach_[at] == Reach::kLive) return true;
    reach_[at] = scope_.in_dead_code ? Reach::kDead : Reach::kLive;
    const Instruction& instruction = flow_.instructions()[at];
    if (instruction.op == Op::kReturn || instruction.op == Op::kReturnVoid) return true;
    if (!is_branch(instruction.op)) {
      if (!step(at)) {
        missed = true;
        if (!leave_by(at, true)) return false;
        if (instruction.op == Op::kThrow) return true;
        give_up(instruction);
      }
      ++at;
      continue;
    }
    const std::optional<std::uint32_t> next = machine_.branch(frame_, at);
    if (!next) return leave_by(at, false);
    if (*next <= at) {
      if (std::exchange(missed, false)) ++unknown_turns;
      if (++turns > kMaxTurns || unknown_turns > kMaxUnknownTurns) return arrive(*next, false);
    }
    at = *next;
  }
  return false;
}

bool Survey::step(std::uint32_t at) {
  const Instruction& instruction = flow_.instructions()[at];
  const Op op = instruction.op;
  if (op >= Op::kInvokeVirtual && op <= Op::kInvokeInterface) return step_call(at);
  if (op == Op::kFieldPut || op == Op::kStaticPut) return step_store(instruction);
  const bool done = machine_.execute(frame_, instruction);
  if (op == Op::kStaticGet || op == Op::kFieldGet || op == Op::kArrayGet) {
    record(at, done ? frame_.registers[instruction.a] : Value());
  }
  return done;
}

bool Survey::step_store(const Instruction& instruction) {
  const FieldId field = members_.resolve(frame_.routine->body.dex->fields[instruction.index]);
  const Value value = frame_.registers[instruction.a];
  const bool is_watched = field && machine_.fields().observe(field, value);
  const bool to_unknown =
      instruction.op == Op::kStaticPut || !frame_.registers[instruction.b].known;
  // A watched value is frozen, and whoever reads it checks all other code that could.
  return (is_watched && to_unknown && value.object != nullptr && value.object->is_mutable()) ||
         machine_.execute(frame_, instruction);
}

bool Survey::step_call(std::uint32_t at) {
  const Instruction& instruction = flow_.instructions()[at];
  const program::Program& program = machine_.program();
  const MethodId named = frame_.routine->body.dex->methods[instruction.index];
  const TypeId owner = program.method(named).owner;
  const bool in_app = program.find_class(owner) != nullptr && library_.simple_name(owner).empty();
  const std::vector<Value> arguments = machine_.arguments(frame_, instruction);
  const bool spares_receiver =
      in_app && decoders_[named.value] && instruction.op != Op::kInvokeStatic;
  const auto needed = std::span(arguments).subspan(spares_receiver ? 1 : 0);

  bool done = false;
  if (!in_app || std::ranges::all_of(needed, &Value::known)) {
    const Heap::Allowance allowance(machine_.heap(), kStepsPerCall);
    if (const MethodId target = in_app ? members_.resolve(named) : MethodId()) {
      scope_.region.author = target;
    }
    done = machine_.execute(frame_, instruction);
    scope_.region.author = scope_.method;
  }
  scope_.skipped_call |= !done && in_app && !scope_.in_dead_code;

  Value made = done ? frame_.result : Value();
  if (done && members_.is_constructor(named) && !arguments.empty()) {
    made = arguments[0];
  } else if (in_app && is_string(made) && machine_.heap().is_own(*made.object) &&
             only_formats(*made.object, arguments)) {
    made.object->decoder = {};
  } else if (std::ranges::any_of(arguments, [&](auto& one) { return one.object == made.object; })) {
    made = {};
  }
  record(at, made);
  return done;
}

void Survey::give_up(const Instruction& instruction) {
  Heap& heap = machine_.heap();
  std::vector<Value>& registers = frame_.registers;
  const Op op = instruction.op;
  for (std::uint32_t i = 0; i < instruction.argument_count; ++i) {
    heap.lose(registers[instruction.argument(i)]);
  }
  if (op == Op::kArrayPut || op == Op::kFieldPut || op == Op::kStaticPut ||
      op == Op::kFillArrayData) {
    heap.lose(registers[instruction.a]);
  }
  if (op == Op::kArrayPut || op == Op::kFieldPut) heap.lose(registers[instruction.b]);
  // An element that is read at an unknown index may be changed under its new name.
  const Object* array = op == Op::kArrayGet ? registers[instruction.b].object : nullptr;
  if (array != nullptr && !array->slots.empty() && array->type != "[Ljava/lang/String;") {
    heap.lose(registers[instruction.b]);
  }
  if (dex::is_invoke(op)) machine_.fields().forget_assignments();
  if (instruction.writes_a()) registers[instruction.a] = {};
  frame_.result = {};
}

void Survey::record(std::uint32_t at, const Value& value) {
  std::optional<Value>& result = results_[at];
  const Value text = is_string(value) ? value : Value();
  if (!result) {
    result = text;
  } else if (!same(*result, text)) {
    result = Value();
  }
}

std::vector<DecodedString> Survey::strings() const {
  std::vector<DecodedString> strings;
  for (std::uint32_t at = 0; at < results_.size(); ++at) {
    const Object* string = results_[at] ? results_[at]->object : nullptr;
    if (string == nullptr || !string->decoder) continue;
    if (!machine_.heap().reserve_for_good(sizeof(DecodedString) + string->text.size())) break;
    std::optional<std::string> text = encode_text(string->text, Charset::kUtf8);
    if (!text || !is_text(string->text)) continue;
    const Instruction& instruction = flow_.instructions()[at];
    const bool constructs =
        instruction.op == Op::kInvokeDirect &&
        members_.is_constructor(frame_.routine->body.dex->methods[instruction.index]);
    strings.push_back({scope_.method, constructs ? string->made_at : instruction.offset,
                       string->decoder, *std::move(text)});
  }
  return strings;
}

}  // namespace tripod::flow::interpreter
