#include "flow/interpreter/machine.h"

#include "flow/interpreter/arithmetic.h"
#include "flow/interpreter/call.h"

namespace tripod::flow::interpreter {
namespace {

using dex::Instruction;
using dex::Op;
using program::Edge;
using Kind = Object::Kind;

// Calls and nested surveys use the native stack.
constexpr std::size_t kMaxDepth = 48;

constexpr std::int64_t kStepsPerCall = 4;

}  // namespace

std::optional<Routine> Machine::prepare(MethodId method) const {
  const std::optional<program::Body> body = program_.body(method);
  if (!body) return std::nullopt;
  Result<program::ControlFlow> flow = program::ControlFlow::build(*body);
  if (!flow) return std::nullopt;
  return Routine{*body, *std::move(flow)};
}

bool Machine::is_too_deep() const { return stack_.size() >= kMaxDepth; }

std::size_t Machine::enter(MethodId method) {
  stack_.push_back(method);
  return std::exchange(base_, stack_.size() - 1);
}

void Machine::leave(std::size_t outer_base) {
  stack_.pop_back();
  base_ = outer_base;
}

Value Machine::allocate(TypeId type) {
  const std::string_view name = library_.simple_name(type);
  if (!name.empty()) return Value::of(heap_.make(Kind::kState, name));
  if (program_.find_class(type) == nullptr) return {};
  Object* object = heap_.make(Kind::kInstance, program_.descriptor(type));
  if (object != nullptr) object->number = type.value;
  return Value::of(object);
}

Value Machine::instantiate(TypeId type) {
  const program::Class* defined = program_.find_class(type);
  if (defined == nullptr || !heap_.spend(std::ssize(defined->methods))) return {};
  for (const dex::DefinedMethod& method : defined->methods) {
    const MethodId id{method.index};
    if (!members_.is_constructor(id) || !program_.parameters(program_.method(id).proto).empty()) {
      continue;
    }
    const Value object = allocate(type);
    return object.known && run(id, std::span(&object, 1)).known ? object : Value();
  }
  return {};
}

Object* Machine::array_of(const Value& value) {
  Object* array = value.object;
  return array != nullptr && array->kind == Kind::kArray && fields_.can_read(*array) ? array
                                                                                     : nullptr;
}

Value Machine::get_element(const Value& array, const Value& index) {
  const Object* object = array_of(array);
  const auto at = static_cast<std::uint32_t>(index.bits);
  return object != nullptr && index.is_number() && at < object->length() ? object->element(at)
                                                                         : Value();
}

bool Machine::put_element(const Value& array, const Value& index, const Value& value) {
  Object* object = array.object;
  const auto at = static_cast<std::uint32_t>(index.bits);
  if (object == nullptr || object->kind != Kind::kArray || !heap_.can_write(*object) ||
      !index.is_number() || at >= object->length() ||
      (!object->holds_objects() && !value.is_number())) {
    return false;
  }
  object->set_element(at, value);
  return true;
}

bool Machine::fill_array(const Frame& frame, const Instruction& instruction) {
  Object* array = array_of(frame.registers[instruction.a]);
  const auto data = dex::array_data(frame.routine->body.code.instructions, instruction);
  if (array == nullptr || !data || !heap_.can_write(*array) || array->holds_objects() ||
      data->element_size != element_size(array->element_type()) ||
      data->elements.size() > array->bytes.size() ||
      !heap_.spend(std::ssize(data->elements) / 16)) {
    return false;
  }
  array->bytes.replace(0, data->elements.size(), as_text(data->elements));
  array->verbatim = false;
  return true;
}

Value Machine::filled_array(const Frame& frame, const Instruction& instruction) {
  const TypeId type = frame.routine->body.dex->types[instruction.index];
  const Value array =
      Value::of(heap_.make_array(program_.descriptor(type), instruction.argument_count));
  for (std::uint32_t i = 0; i < instruction.argument_count; ++i) {
    if (!put_element(array, Value::number(i), frame.registers[instruction.argument(i)])) return {};
  }
  return array;
}

Value Machine::is_instance(const Value& value, TypeId type) const {
  if (value.is_null()) return Value::number(0);
  if (value.object == nullptr || value.maybe_null) return {};
  const Object& object = *value.object;
  const std::string_view name = library_.simple_name(type);
  if (name == "Object" || object.type == name || object.type == program_.descriptor(type) ||
      (object.kind == Kind::kString && name == "CharSequence")) {
    return Value::number(1);
  }
  if (program_.find_class(type) == nullptr) return {};
  const TypeId own{static_cast<std::uint32_t>(object.number)};
  return Value::number(object.kind == Kind::kInstance && members_.hierarchy().is_a(own, type));
}

// What an instruction writes to register a.
Value Machine::produce(Frame& frame, const Instruction& instruction) {
  const program::LinkedDex& dex = *frame.routine->body.dex;
  const std::vector<Value>& registers = frame.registers;
  switch (instruction.op) {
    case Op::kConst:
      return Value::literal(instruction.literal);
    case Op::kConstString:
      return Value::of(heap_.constant(program_.text(dex.strings[instruction.index])));
    case Op::kConstClass: {
      const std::string_view descriptor = program_.descriptor(dex.types[instruction.index]);
      Object* object = heap_.make(Kind::kConstant, "Class");
      if (object == nullptr || !heap_.reserve(descriptor.size())) return {};
      object->bytes = descriptor;
      return Value::of(object);
    }
    case Op::kInstanceOf:
      return is_instance(registers[instruction.b], dex.types[instruction.index]);
    case Op::kArrayLength: {
      const Object* array = registers[instruction.b].object;
      if (array == nullptr || array->kind != Kind::kArray || array->open_ended) return {};
      return Value::number(static_cast<std::int64_t>(array->length()));
    }
    case Op::kNewInstance: {
      const Value made = allocate(dex.types[instruction.index]);
      if (made.known) made.object->made_at = instruction.offset;
      return made;
    }
    case Op::kNewArray:
      if (!registers[instruction.b].is_number()) return {};
      return Value::of(heap_.make_array(program_.descriptor(dex.types[instruction.index]),
                                        registers[instruction.b].as_int()));
    case Op::kArrayGet:
      return get_element(registers[instruction.b], registers[instruction.c]);
    case Op::kFieldGet:
    case Op::kStaticGet: {
      const FieldId field = members_.resolve(dex.fields[instruction.index]);
      if (!field) return library_.static_field(dex.fields[instruction.index], heap_);
      return instruction.op == Op::kStaticGet
                 ? fields_.get_static(field, frame.method)
                 : fields_.get(registers[instruction.b], field, frame.method);
    }
    case Op::kCompare:
    case Op::kUnary:
    case Op::kBinary:
    case Op::kBinaryLiteral: {
      const Value& left = registers[instruction.b];
      const Value& right = instruction.info().types[2] != 0 ? registers[instruction.c] : left;
      if (!left.is_number() || !right.is_number()) return {};
      const std::optional<std::int64_t> number = calculate(instruction, left.bits, right.bits);
      return number ? Value::number(*number) : Value();
    }
    default:
      return {};
  }
}

bool Machine::execute(Frame& frame, const Instruction& instruction) {
  std::vector<Value>& registers = frame.registers;
  switch (instruction.op) {
    case Op::kNop:
    case Op::kMonitorEnter:
    case Op::kMonitorExit:
    case Op::kCheckCast:
      return true;
    case Op::kMove:
    case Op::kMoveResult:
      registers[instruction.a] =
          instruction.op == Op::kMove ? registers[instruction.b] : frame.result;
      return true;
    case Op::kFilledNewArray:
      frame.result = filled_array(frame, instruction);
      return frame.result.known;
    case Op::kFillArrayData:
      return fill_array(frame, instruction);
    case Op::kArrayPut:
      return put_element(registers[instruction.b], registers[instruction.c],
                         registers[instruction.a]);
    case Op::kFieldPut:
    case Op::kStaticPut: {
      const FieldId field = members_.resolve(frame.routine->body.dex->fields[instruction.index]);
      if (!field) return false;
      return instruction.op == Op::kStaticPut
                 ? fields_.put_static(field, registers[instruction.a])
                 : fields_.put(registers[instruction.b], field, registers[instruction.a]);
    }
    default:
      break;
  }
  if (instruction.op >= Op::kInvokeVirtual && instruction.op <= Op::kInvokeInterface) {
    frame.result = invoke(frame, instruction);
    return frame.result.known;
  }
  if (!instruction.writes_a()) return false;
  const Value made = produce(frame, instruction);
  if (made.known) registers[instruction.a] = made;
  return made.known;
}

std::optional<std::uint32_t> Machine::branch(const Frame& frame, std::uint32_t at) {
  const program::ControlFlow& flow = frame.routine->flow;
  const Instruction& instruction = flow.instructions()[at];
  const std::span<const Edge> edges = flow.edges_from(flow.block_of(at));
  const auto start_of = [&](const Edge& edge) { return flow.blocks()[edge.to].first; };
  if (instruction.op == Op::kGoto) return start_of(edges.back());
  const Value& a = frame.registers[instruction.a];
  if (instruction.op == Op::kSwitch) {
    if (!a.is_number() || !heap_.spend(std::ssize(edges) / 8)) return std::nullopt;
    for (const Edge& edge : edges) {
      if (edge.kind == Edge::Kind::kCase && edge.key == a.as_int()) return start_of(edge);
    }
    return at + 1;
  }
  const Value b = instruction.op == Op::kIf ? frame.registers[instruction.b] : Value::literal(0);
  if (!a.known || !b.known || a.maybe_null || b.maybe_null) return std::nullopt;
  bool taken = jumps(instruction, a.as_int(), b.as_int());
  if (a.object != nullptr || b.object != nullptr) {
    // Two strings or library constants may be one object on a device.
    const auto is_constant = [](const Value& value) {
      return value.object != nullptr && !value.object->is_mutable();
    };
    if (a.object != b.object && is_constant(a) && is_constant(b)) return std::nullopt;
    taken = jumps(instruction, a.object != b.object, 0);
  }
  return taken ? start_of(edges.back()) : at + 1;
}

std::vector<Value> Machine::arguments(const Frame& frame, const Instruction& call) const {
  const MethodId named = frame.routine->body.dex->methods[call.index];
  std::vector<Value> values;
  values.reserve(call.argument_count);
  std::uint32_t at = 0;
  const auto take = [&](bool is_wide) {
    values.push_back(at < call.argument_count ? frame.registers[call.argument(at)] : Value());
    at += is_wide ? 2 : 1;
  };
  if (call.op != Op::kInvokeStatic) take(false);
  for (const TypeId type : program_.parameters(program_.method(named).proto)) {
    if (at > call.argument_count) break;
    take(program_.descriptor(type) == "J" || program_.descriptor(type) == "D");
  }
  return values;
}

MethodId Machine::dispatch(MethodId named, const Value& receiver) {
  if (receiver.object != nullptr && receiver.object->kind == Kind::kInstance) {
    const TypeId type{static_cast<std::uint32_t>(receiver.object->number)};
    const program::Hierarchy& hierarchy = members_.hierarchy();
    return heap_.spend(std::ssize(hierarchy.supertypes(type))) ? hierarchy.dispatch(type, named)
                                                               : MethodId();
  }
  if (receiver.known || !members_.resolve(named)) return {};
  const auto [entry, is_new] = only_targets_.try_emplace(named.value);
  if (is_new && heap_.spend(members_.fan_out(named))) {
    const std::vector<MethodId> targets = members_.targets(named, Op::kInvokeVirtual);
    if (targets.size() == 1) entry->second = targets[0];
  }
  return entry->second;
}

Value Machine::invoke(const Frame& frame, const Instruction& call) {
  if (!heap_.spend(kStepsPerCall + call.argument_count)) return {};
  const MethodId named = frame.routine->body.dex->methods[call.index];
  const std::vector<Value> values = arguments(frame, call);
  const bool dispatches = call.op == Op::kInvokeVirtual || call.op == Op::kInvokeInterface;
  const Model* model = nullptr;
  if (dispatches) {
    const Object* receiver = values[0].object;
    if (receiver == nullptr || receiver->kind == Kind::kInstance) {
      if (const MethodId target = dispatch(named, values[0])) return run(target, values);
      if (receiver == nullptr) return {};
    }
    const std::string_view owner = receiver->kind == Kind::kInstance ? "Object" : receiver->type;
    model = library_.find(named, receiver->kind == Kind::kArray ? "Array" : owner);
  } else if (const std::string_view owner = library_.simple_name(program_.method(named).owner);
             !owner.empty()) {
    // A library's method runs on none of the app's objects, which may override what it calls.
    const bool fits = call.op == Op::kInvokeStatic || owner == "Object" ||
                      (values[0].object != nullptr && values[0].object->type == owner);
    if (fits) model = library_.find(named);
  } else if (const MethodId target = members_.resolve(named)) {
    return run(target, values);
  }
  if (model == nullptr || (members_.is_constructor(named) && call.op != Op::kInvokeDirect))
    return {};
  Call context(*this, named, values);
  const Value result = model->run(context);
  return context.ok() ? result : Value();
}

Value Machine::run(MethodId method, std::span<const Value> arguments) {
  if (is_too_deep()) {
    heap_.region().exhausted = true;
    return {};
  }
  auto found = routines_.find(method.value);
  if (found == routines_.end()) {
    const std::optional<program::Body> body = program_.body(method);
    if (body && !heap_.reserve_for_good(kBytesPerUnit * body->code.units())) return {};
    found = routines_.emplace(method.value, prepare(method)).first;
  }
  if (!found->second) return {};
  const dex::Code& code = found->second->body.code;
  if (!heap_.spend(code.registers / 4)) return {};
  Frame frame{method, &*found->second, std::vector<Value>(code.registers)};
  const auto types = program_.parameters(program_.method(method).proto);
  const std::size_t first = (program_.definition(method)->access & dex::kStatic) != 0 ? 0 : 1;
  if (arguments.size() != first + types.size()) return {};
  std::size_t at = code.registers - code.parameter_registers;
  for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
    if (at >= code.registers) return {};
    frame.registers[at++] = arguments[slot];
    const std::string_view type = slot < first ? "L" : program_.descriptor(types[slot - first]);
    if (type == "J" || type == "D") ++at;
  }
  stack_.push_back(method);
  const Value result = run(frame);
  stack_.pop_back();
  return result;
}

Value Machine::run(Frame& frame) {
  const std::span<const Instruction> instructions = frame.routine->flow.instructions();
  for (std::uint32_t at = 0; heap_.spend(1);) {
    const Instruction& instruction = instructions[at];
    if (instruction.op == Op::kReturnVoid) return Call::done();
    if (instruction.op == Op::kReturn) return frame.registers[instruction.a];
    if (is_branch(instruction.op)) {
      const std::optional<std::uint32_t> next = branch(frame, at);
      if (!next) break;
      at = *next;
    } else if (execute(frame, instruction)) {
      ++at;
    } else {
      break;
    }
  }
  return {};
}

}  // namespace tripod::flow::interpreter
