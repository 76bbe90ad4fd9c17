#include "native/walk.h"

#include <algorithm>

#include "native/strings.h"

namespace tripod::native {
namespace {

using Control = Instruction::Control;
using Kind = Value::Kind;
using Op = Step::Op;

constexpr int kMaxRounds = 3;
// Each takes a few kilobytes. In a function with more, the later ones follow on from the one
// before.
constexpr std::size_t kMaxBlocks = 8192;
constexpr Register kX86OffsetTable = 3;

bool ends_block(const Instruction& instruction) { return instruction.control >= Control::kJump; }

// How likely it is to be the pointer in a sum of two values.
int pointer_rank(const Value& value, const Image& image) {
  if (value.kind == Kind::kStack) return 3;
  if (value.kind == Kind::kConstant)
    return value.number > 4096 && is_within(image, value.number) ? 2 : 0;
  return value.kind == Kind::kUnknown ? 0 : 1;
}

}  // namespace

Walk::Walk(Tracer& tracer, FunctionId function, std::span<const Instruction> instructions,
           bool follows_calls)
    : tracer_(tracer),
      code_(tracer.code_),
      image_(code_.image()),
      convention_(tracer.convention_),
      function_(function),
      instructions_(instructions),
      follows_calls_(follows_calls) {}

Trace Walk::run(Context context, bool from_start) && {
  if (instructions_.empty()) return {};
  blocks_[0] = {first_state(context, from_start), true};
  for (std::size_t i = 0; i < instructions_.size() && blocks_.size() < kMaxBlocks; ++i) {
    const Instruction& instruction = instructions_[i];
    if (!ends_block(instruction)) continue;
    if (!instruction.is_conditional && i + 1 < instructions_.size()) blocks_[i + 1];
    if (const auto target = find(instruction.fixed_target())) blocks_[*target];
  }
  for (int round = 0; round < kMaxRounds; ++round) {
    for (auto& [first, block] : blocks_) {
      if (block.is_pending) run_block(first);
    }
    // What nothing is seen to reach is a case of a switch, or a handler of exceptions.
    for (auto& [first, block] : blocks_) {
      if (round != 1 || (block.entry && !block.is_pending) || is_padding(first)) continue;
      if (!block.entry) block.entry = at_switch_ ? *at_switch_ : first_state({}, false);
      // A guess must not spoil what is known where it joins the rest.
      if (!at_switch_ && !block.is_pending) block.entry->registers[convention_.stack].id = 1;
      run_block(first);
    }
  }
  return std::move(trace_);
}

bool Walk::is_padding(std::size_t first) const {
  const auto next = blocks_.upper_bound(first);
  const std::size_t end = next == blocks_.end() ? instructions_.size() : next->first;
  return std::ranges::all_of(instructions_.subspan(first, end - first), [](const Instruction& one) {
    return one.control == Control::kStop || one.text.starts_with("nop");
  });
}

Value Walk::parameter(std::uint32_t position, Context context) {
  if ((context.envs >> position & 1) != 0) return {.kind = Kind::kEnv};
  Value value{.kind = Kind::kParameter, .id = position};
  if ((context.followed >> position & 1) != 0) value.origins = add_origin({.parameter = position});
  if ((context.sockets >> position & 1) != 0) value.origins |= kSocket;
  return value;
}

State Walk::first_state(Context context, bool from_start) {
  State state;
  state.registers[convention_.stack] = {.kind = Kind::kStack};
  if (!from_start) {
    if (image_.arch == Arch::kX86 && image_.is_relocatable)
      state.registers[kX86OffsetTable] = Value::constant(image_.offset_table);
    return state;
  }
  const std::size_t in_registers = convention_.arguments.size();
  for (std::uint32_t i = kPlainArguments; const Register holder : convention_.hidden)
    state.registers[holder] = parameter(i++, context);
  for (std::uint32_t i = 0; i < kPlainArguments; ++i) {
    if (i < in_registers) {
      state.registers[convention_.arguments[i]] = parameter(i, context);
      continue;
    }
    const std::uint64_t offset =
        convention_.return_address + convention_.home + (i - in_registers) * image_.word;
    state.store({.kind = Kind::kStack, .number = offset}, image_.word, parameter(i, context));
  }
  return state;
}

std::optional<std::size_t> Walk::find(std::optional<Address> address) const {
  if (!address) return std::nullopt;
  const auto found = std::ranges::lower_bound(instructions_, *address, {}, &Instruction::address);
  if (found == instructions_.end() || found->address != *address) return std::nullopt;
  return found - instructions_.begin();
}

void Walk::flow_to(std::size_t first, const State& state) {
  const auto found = blocks_.find(first);
  if (found == blocks_.end()) return;
  Block& block = found->second;
  if (!block.entry) {
    block = {state, true};
  } else if (state.registers[convention_.stack].id ==
             block.entry->registers[convention_.stack].id) {
    const Value stack = block.entry->registers[convention_.stack];
    block.is_pending |= block.entry->absorb(state);
    // Paths disagree on it only where the arguments that a callee pops were miscounted.
    block.entry->registers[convention_.stack] = stack;
  }
}

void Walk::run_block(std::size_t first) {
  const auto block = blocks_.find(first);
  const auto next = std::next(block);
  const std::size_t end = next == blocks_.end() ? instructions_.size() : next->first;
  block->second.is_pending = false;
  state_ = *block->second.entry;
  fresh_registers_ = pushes_ = 0;
  if (follows_calls_) tracer_.steps_ -= static_cast<std::int64_t>(end - first + 4) / 4;
  for (at_ = first; at_ < end; ++at_) {
    const Instruction& instruction = instructions_[at_];
    const bool has_target =
        instruction.control == Control::kCall || instruction.control == Control::kJump;
    const Value target = has_target ? read(instruction.target) : Value();
    for (const Step& step : instruction.steps) apply(step);
    if (instruction.control == Control::kCall) call(target, false);
    if (instruction.control == Control::kSystemCall) system_call();
    if (instruction.control == Control::kReturn) leave();
    if (instruction.control == Control::kJump) {
      if (const auto inside = find(instruction.fixed_target())) {
        flow_to(*inside, state_);
      } else {
        const State before = state_;
        const bool is_call = call(target, true);
        if (is_call) leave();
        state_ = before;
        if (!is_call && !instruction.fixed_target()) at_switch_ = state_;
      }
    }
    if (ends_block(instruction) && !instruction.is_conditional) return;
  }
  flow_to(end, state_);
}

void Walk::leave() {
  trace_.returned |= state_.contents(state_.registers[0]);
  for (const State::Cell& cell : state_.cells()) {
    if (cell.kind == Kind::kParameter) trace_.written[cell.id] |= state_.contents(cell.value);
  }
}

Value Walk::add(Value one, Value other) const {
  const Origins origins = one.origins | other.origins;
  if (one.is_constant() && (!other.is_constant() && pointer_rank(one, image_) == 0))
    std::swap(one, other);
  if (other.is_constant() &&
      (one.kind == Kind::kConstant || pointer_rank(other, image_) <= pointer_rank(one, image_))) {
    one.number += other.number;
    if (image_.word == 4) {
      one.number = one.kind == Kind::kConstant ? one.number & UINT32_MAX
                                               : static_cast<std::int32_t>(one.number);
    }
    one.origins = origins;
    return one.is_place() || one.kind == Kind::kEnvTable ? one : Value::from(origins);
  }
  Value sum = pointer_rank(other, image_) > pointer_rank(one, image_) ? other : one;
  if (pointer_rank(sum, image_) == 0 || !sum.is_place()) return Value::from(origins);
  sum.is_exact = false;
  sum.origins = origins;
  return sum;
}

Value Walk::place_of(const Operand& operand) const {
  if (!operand.is_known) return {};
  const Value offset =
      Value::constant(image_.word == 4 ? operand.number & UINT32_MAX : operand.number);
  Value place = offset;
  if (operand.base != kNoRegister) {
    place = state_.registers[operand.base];
    // A displacement is small, unless it is the address of a table.
    if (operand.number != 0) place = add(place, offset);
  }
  if (operand.index == kNoRegister) return place;
  const Value& index = state_.registers[operand.index];
  return add(place, operand.is_scaled ? Value::from(index.origins) : index);
}

Value Walk::load(const Value& place, std::size_t size) const {
  if (place.kind == Kind::kEnv) return {.kind = Kind::kEnvTable};
  if (place.kind == Kind::kEnvTable)
    return {.kind = Kind::kEnvFunction, .number = place.number / image_.word};
  const Origins origins = state_.overlapping(place, size);
  if (const Value* stored = state_.stored_at(place)) {
    return size <= 8 ? *stored : Value::from(origins);
  }
  if (!place.is_constant()) return Value::from(origins);
  if (const Import* import = image_.import_at(place.number))
    return {.kind = Kind::kImport,
            .id = static_cast<std::uint32_t>(import - image_.imports.data())};
  const Region* region = image_.region_at(place.number);
  if (region == nullptr) return Value::from(origins);
  std::optional<std::uint64_t> number;
  // A variable may have changed since the start, but a pointer seldom has.
  if (size == image_.word && !region->executable) number = image_.pointer_at(place.number);
  if (!number && !region->writable) number = image_.number_at(place.number, size);
  Value value = number ? Value::constant(*number) : Value();
  value.origins = origins;
  return value;
}

Value Walk::read(const Operand& operand) const {
  return operand.is_memory ? load(place_of(operand), operand.size) : place_of(operand);
}

Value Walk::compute(const Step& step) const {
  Value a = read(step.a);
  if (step.op == Op::kMove) return a;
  Value b = read(step.b);
  const Value mixed = Value::from((a.origins | b.origins) & ~kSocket);
  switch (step.op) {
    case Op::kAdd:
      return add(a, b);
    case Op::kSubtract:
      if (b.is_constant()) return add(a, Value::constant(-b.number));
      // Room for an array whose size varies.
      return step.to.base == convention_.stack ? add(a, Value::constant(-4096)) : mixed;
    case Op::kInsert:
      if (!a.is_constant()) return mixed;
      return Value::constant((a.number & ~(std::uint64_t{0xffff} << step.b.size % 64)) |
                             b.number << step.b.size % 64);
    case Op::kAlign:
      return a.kind == Kind::kStack ? a : mixed;
    case Op::kEither:
      return join(a, b);
    default:
      return mixed;
  }
}

// Notes the string or the import that a value names. A telling string becomes a source.
void Walk::notice(Value& value) {
  if (value.kind == Kind::kImport) note().api = tracer_.api_of(image_.imports[value.id]);
  if (!value.is_constant() || value.number < 256 || !is_within(image_, value.number)) return;
  const auto text = text_at(image_, value.number);
  if (!text) return;
  note().text = text->address;
  const auto after = tracer_.sources_.upper_bound(text->address);
  if (after == tracer_.sources_.begin()) return;
  const auto& [end, capability] = std::prev(after)->second;
  if (text->address < end) value.origins |= add_origin({.source = capability, .path = {here()}});
}

void Walk::apply(const Step& step) {
  Value value = compute(step);
  const std::string_view text = instructions_[at_].text;
  // A copy names nothing new, and the first half of an address names nothing yet.
  const bool is_copy =
      step.op == Op::kEither ||
      (step.op == Op::kMove && step.a.base != kNoRegister &&
       (step.a.is_memory ? place_of(step.a).kind != Kind::kConstant : step.a.number == 0));
  const bool is_plain_number = step.op == Op::kMove && !step.a.is_memory &&
                               step.a.base == kNoRegister && image_.is_relocatable &&
                               !text.starts_with("lea") && !text.starts_with("adr ");
  const bool is_distance =
      image_.arch == Arch::kArm && image_.is_relocatable && image_.format != Format::kPe &&
      (step.op == Op::kInsert || (step.a.is_memory && step.a.base == kNoRegister));
  if (!is_copy && !is_plain_number && !is_distance) notice(value);
  if (step.a.is_memory && step.a.size >= 8 && !is_copy && !value.is_constant()) {
    Value place = place_of(step.a);
    if (value.kind != Kind::kImport) notice(place);
    value.origins |= place.origins;
  }
  if (step.op == Op::kMove && step.a.is_memory && value.origins == 0 &&
      !tracer_.socket_variables_.empty()) {
    if (const Origins socket = kept_socket(place_of(step.a))) value = Value::from(socket);
  }
  if (step.to.is_memory) {
    const Value place = place_of(step.to);
    pushes_ += step.to.base == convention_.stack && text.starts_with("push") ? 1 : 0;
    state_.store(place, step.to.size, value);
    keep_socket(place, value);
    // Where the object is not known, the register that points to it stands for it.
    if (!place.is_place() && step.to.base != kNoRegister)
      state_.registers[step.to.base].origins |= value.origins & ~kSocket;
  } else if (step.to.base != kNoRegister) {
    if (step.to.size == 4 && value.kind == Kind::kConstant) value.number &= UINT32_MAX;
    if (step.to.base == convention_.stack && value.kind != Kind::kStack) return;
    if (step.to.base == convention_.stack && text.starts_with("sub")) pushes_ = 0;
    state_.registers[step.to.base] = value;
    fresh_registers_ |= std::uint64_t{1} << step.to.base;
  }
}

}  // namespace tripod::native
