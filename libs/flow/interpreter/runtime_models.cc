// Classes by name, stack traces, and calls that do nothing a decoder could see.
#include <algorithm>

#include "base/class_names.h"
#include "flow/interpreter/call.h"
#include "flow/interpreter/machine.h"

namespace tripod::flow::interpreter {
namespace {

using Kind = Object::Kind;

// A Class holds its descriptor as its bytes.
Value class_object(Call& call, std::string_view descriptor) {
  Object& object = call.make(Kind::kConstant, "Class", descriptor.size());
  object.bytes = descriptor;
  return Value::of(&object);
}

Value class_name(Call& call, std::string_view descriptor) {
  if (descriptor.size() < 2 || descriptor[0] != 'L') return {};
  std::u16string name =
      call.need(decode_text(descriptor.substr(1, descriptor.size() - 2), Charset::kModifiedUtf8));
  std::ranges::replace(name, u'/', u'.');
  return call.string(name);
}

Value for_name(Call& call) {
  const std::string name = descriptor_of(call.need(encode_text(call.text(0), Charset::kUtf8)));
  const program::Program& program = call.machine().program();
  return program.find_class(program.find_type(name)) != nullptr ? class_object(call, name)
                                                                : Value();
}

Value new_instance(Call& call) {
  const TypeId type = call.machine().program().find_type(call.read(0, "Class").bytes);
  return call.ok() ? call.machine().instantiate(type) : Value();
}

// Compiled code calls getClass to check for null, so it must work on what has no known name too.
Value get_class(Call& call) {
  const Object* object = call.value(0).object;
  if (object == nullptr) return {};
  return class_object(call, object->kind == Kind::kInstance ? object->type : "");
}

// Obfuscators make keys of their callers' names. What calls the surveyed method is unknown.
Value stack_trace(Call& call, std::size_t platform_frames) {
  const std::span<const MethodId> stack = call.machine().stack();
  Object& trace = call.make(Kind::kArray, "[Ljava/lang/StackTraceElement;",
                            (stack.size() + platform_frames) * sizeof(Value));
  trace.open_ended = true;
  trace.slots.resize(platform_frames);
  for (std::size_t i = stack.size(); i-- > 0;) {
    Object& frame = call.make(Kind::kConstant, "StackTraceElement");
    frame.number = stack[i].value;
    trace.slots.push_back(Value::of(&frame));
  }
  return Value::of(&trace);
}

Value construct_throwable(Call& call) {
  const Value trace = stack_trace(call, 0);
  call.write(0).slots = {trace};
  return Call::done();
}

Value frame_name(Call& call) {
  const program::Program& program = call.machine().program();
  const Object& frame = call.read(0, "StackTraceElement");
  if (!call.require(frame.kind == Kind::kConstant && frame.number < program.method_count()))
    return {};
  const program::Method& method = program.method({static_cast<std::uint32_t>(frame.number)});
  if (call.name() == "getClassName") return class_name(call, program.descriptor(method.owner));
  return Value::of(call.heap().constant(program.text(method.name)));
}

constexpr std::string_view kThrowables = "Throwable|Exception|RuntimeException|LinkageError";

constexpr auto kModels = std::to_array<Model>({
    {"Object", "<init>", "", [](Call&) { return Call::done(); }},
    {"Object", "getClass", "", get_class},
    {"Objects", "requireNonNull", "Object|Object,String",
     [](Call& call) { return Value::of(call.value(0).object); }, 1},
    {"Class", "forName", "String", for_name},
    {"Class", "newInstance", "", new_instance},
    {"Class", "getName", "",
     [](Call& call) { return class_name(call, call.read(0, "Class").bytes); }},
    {kThrowables, "<init>", "|String", construct_throwable, kReceiver},
    {kThrowables, "getStackTrace", "",
     [](Call& call) { return call.read(0).slots.empty() ? Value() : call.read(0).slots[0]; }},
    {"Thread", "currentThread", "",
     [](Call& call) { return Value::of(&call.make(Kind::kConstant, "Thread")); }},
    // On Android the trace starts inside VMStack and Thread.
    {"Thread", "getStackTrace", "", [](Call& call) { return stack_trace(call, 2); }},
    {"StackTraceElement", "getClassName|getMethodName", "", frame_name},
    {"Log", "v|d|i|w|e", "String,String", [](Call&) { return Call::done(); }},
});

}  // namespace

std::span<const Model> runtime_models() { return kModels; }

}  // namespace tripod::flow::interpreter
