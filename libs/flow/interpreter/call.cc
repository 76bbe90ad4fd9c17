#include "flow/interpreter/call.h"

#include <cstring>

#include "flow/interpreter/machine.h"

namespace tripod::flow::interpreter {

using Kind = Object::Kind;

Call::Call(Machine& machine, MethodId method, std::span<const Value> arguments)
    : machine_(machine), heap_(machine.heap()), method_(method), arguments_(arguments) {}

std::string_view Call::name() const {
  return machine_.program().text(machine_.program().method(method_).name);
}

char Call::parameter_type(std::size_t position) const {
  const program::Program& program = machine_.program();
  const auto types = program.parameters(program.method(method_).proto);
  const std::string_view type = position < types.size() ? program.descriptor(types[position]) : "";
  return type.empty() ? 'V' : type[0];
}

char Call::result_type() const {
  const program::Program& program = machine_.program();
  const auto type = program.descriptor(program.return_type(program.method(method_).proto));
  return type.empty() ? 'V' : type[0];
}

Object& Call::stand_in() {
  ok_ = false;
  if (!stand_in_) stand_in_.emplace().type = "[B";
  return *stand_in_;
}

std::int64_t Call::number(std::size_t slot) {
  if (!require(value(slot).is_number())) return 0;
  // Unverified code could pass a long for an int, which would overflow a model's sums.
  const program::Program& program = machine_.program();
  const std::size_t first = count() - program.parameters(program.method(method_).proto).size();
  return dex::is_wide(parameter_type(slot - first)) ? value(slot).bits : value(slot).as_int();
}

const Object& Call::read(const Value& value, std::string_view type) {
  Object* object = value.object;
  const bool fits = object != nullptr && (type.empty() || object->type == type);
  return fits && machine_.fields().can_read(*object) ? *object : stand_in();
}

Object& Call::write(std::size_t slot, std::size_t growth) {
  Object* object = value(slot).object;
  const bool can = ok_ && object != nullptr && object->is_container() && heap_.can_write(*object);
  return can && heap_.reserve(growth) ? *object : stand_in();
}

Object& Call::construct(Kind kind, std::size_t size) {
  Object& object = write(0, size);
  if (!require(object.kind == Kind::kState)) return stand_in();
  object.kind = kind;
  return object;
}

const Object& Call::array(std::size_t slot) {
  const Object& object = read(slot);
  return object.kind == Kind::kArray && !object.open_ended ? object : stand_in();
}

std::u16string_view Call::peek_text(std::size_t slot) {
  const Object& object = read(slot);
  require(object.kind == Kind::kString || object.type == "StringBuilder" ||
          object.type == "StringBuffer");
  return object.text;
}

std::u16string_view Call::text(std::size_t slot) {
  const std::u16string_view all = peek_text(slot);
  return spend(all.size() / 4) ? all : u"";
}

std::string_view Call::bytes(std::size_t slot) {
  const std::string_view all = read(slot, "[B").bytes;
  return spend(all.size() / 4) ? all : "";
}

std::u16string Call::chars(std::size_t slot) {
  const std::string_view raw = read(slot, "[C").bytes;
  std::u16string all(spend(raw.size() / 8) ? raw.size() / 2 : 0, 0);
  std::memcpy(all.data(), raw.data(), 2 * all.size());
  return all;
}

Charset Call::charset(std::size_t slot) {
  if (slot >= count() || value(slot).is_number()) {
    require(slot >= count() || parameter_type(slot - 1) == 'I');
    return Charset::kUtf8;
  }
  if (read(slot).kind == Kind::kString) return need(find_charset(text(slot)));
  return static_cast<Charset>(read(slot, "Charset").number);
}

std::u16string Call::printed(std::size_t slot, char type) {
  if (type == '[') return chars(slot);
  std::int64_t bits = 0;
  if (type == 'L') {
    const Object& object = read(slot);
    const bool is_box = object.kind == Kind::kConstant && object.bytes.size() == 1 &&
                        (object.type == "Character" || object.type == "Integer");
    if (!is_box) return std::u16string(text(slot));
    type = object.bytes[0];
    bits = object.number;
  } else {
    bits = number(slot);
  }
  if (type == 'C') return {static_cast<char16_t>(bits)};
  if (type == 'Z') return bits != 0 ? u"true" : u"false";
  return widen(std::to_string(bits));
}

MethodId Call::decoder_of(std::size_t slot) const {
  const Object* object = value(slot).object;
  if (object == nullptr) return value(slot).computed ? author() : MethodId();
  const bool is_data = object->kind == Kind::kArray || object->type == "Character";
  return is_data && !object->verbatim ? author() : object->decoder;
}

Object& Call::make(Kind kind, std::string_view type, std::size_t size) {
  Object* object = ok_ && heap_.reserve(size) ? heap_.make(kind, type) : nullptr;
  return object != nullptr ? *object : stand_in();
}

Value Call::string(std::u16string_view text, MethodId decoder) {
  Object& object = make(Kind::kString, "String", 2 * text.size());
  object.text = text;
  object.decoder = decoder;
  return Value::of(&object);
}

Value Call::byte_array(std::string_view bytes) {
  Object& object = make(Kind::kArray, "[B", bytes.size());
  object.bytes = bytes;
  return Value::of(&object);
}

}  // namespace tripod::flow::interpreter
