// What a model sees of the call that it runs.
#pragma once

#include "flow/interpreter/codecs.h"
#include "flow/interpreter/library.h"

namespace tripod::flow::interpreter {

class Machine;

// Slots count the receiver, if there is one. Asking for what is unknown, of another type or out of
// range gives an empty stand-in and fails the call, so a model need not check each step.
class Call {
 public:
  Call(Machine& machine, MethodId method, std::span<const Value> arguments);

  Machine& machine() const { return machine_; }
  Heap& heap() const { return heap_; }
  std::string_view name() const;
  // The first letter of the descriptor of a declared parameter, or of the result.
  char parameter_type(std::size_t position) const;
  char result_type() const;

  bool ok() const { return ok_; }
  bool require(bool condition) { return ok_ = ok_ && condition; }
  bool spend(std::size_t steps) { return require(heap_.spend(static_cast<std::int64_t>(steps))); }

  std::size_t count() const { return arguments_.size(); }
  Value value(std::size_t slot) const { return slot < count() ? arguments_[slot] : Value(); }
  std::int64_t number(std::size_t slot);
  // Any class will do for an empty `type`.
  const Object& read(std::size_t slot, std::string_view type = {}) {
    return read(value(slot), type);
  }
  const Object& read(const Value& value, std::string_view type = {});
  // An object that the call will change, and make at most `growth` bytes larger.
  Object& write(std::size_t slot, std::size_t growth = 0);
  // The receiver of the constructor of an immutable class.
  Object& construct(Object::Kind kind, std::size_t size);
  const Object& array(std::size_t slot);

  // Of a String or a builder. text() pays for reading all of it.
  std::u16string_view peek_text(std::size_t slot);
  std::u16string_view text(std::size_t slot);
  std::string_view bytes(std::size_t slot);
  std::u16string chars(std::size_t slot);
  // A Charset, or its name; UTF-8 if the call has no such slot.
  Charset charset(std::size_t slot);
  // What String.valueOf makes of the slot, which is declared with the letter `type`.
  std::u16string printed(std::size_t slot, char type);

  template <class View>
  View slice(View whole, std::int64_t start, std::int64_t length) {
    const bool fits = start >= 0 && length >= 0 && start <= std::ssize(whole) - length;
    return require(fits) ? whole.substr(start, length) : View();
  }
  // `whole`, or its part if an offset and a length follow `slot`.
  template <class View>
  View ranged(View whole, std::size_t slot) {
    const bool has_range = slot + 2 < count() && value(slot + 1).is_number();
    return has_range ? slice(whole, number(slot + 1), number(slot + 2)) : whole;
  }
  template <class T>
  T need(std::optional<T> result) {
    return require(result.has_value()) ? *std::move(result) : T();
  }

  // Who hid the text that comes from a slot, if anyone: a string's own decoder, or the running one
  // for characters and bytes that are not simply a string's.
  MethodId decoder_of(std::size_t slot) const;
  MethodId author() const { return heap_.region().author; }

  // Results.
  Object& make(Object::Kind kind, std::string_view type, std::size_t size = 0);
  Value string(std::u16string_view text, MethodId decoder = {});
  Value byte_array(std::string_view bytes);
  static Value done() { return Value::literal(0); }

 private:
  Object& stand_in();

  Machine& machine_;
  Heap& heap_;
  MethodId method_;
  std::span<const Value> arguments_;
  bool ok_ = true;
  std::optional<Object> stand_in_;
};

}  // namespace tripod::flow::interpreter
