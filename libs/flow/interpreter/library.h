// The methods of the platform's library that the interpreter can run.
#pragma once

#include <unordered_map>

#include "flow/interpreter/heap.h"

namespace tripod::flow::interpreter {

class Call;

struct Model {
  // Alternatives are separated by bars. Classes go by their simple names, and parameters are joined
  // by commas: {"String", "getBytes", "|String|Charset", ...}.
  std::string_view owners;
  std::string_view names;
  std::string_view parameters;
  // An unknown result means that the call would throw, or depends on something unknown.
  Value (*run)(Call& call);
  std::uint8_t touches = 0;  // The slots, as bits, that it may write to, keep or return.
  bool reveals = false;      // It can turn other data into text.
};
inline constexpr std::uint8_t kReceiver = 1;

std::span<const Model> string_models();
std::span<const Model> builder_models();
std::span<const Model> number_models();
std::span<const Model> array_models();
std::span<const Model> runtime_models();
std::span<const Model> crypto_models();

class Library {
 public:
  explicit Library(const program::Program& program);

  // Empty for a class that has no models.
  std::string_view simple_name(TypeId type) const { return names_[type.value]; }
  // The model for the class that the reference names, or null.
  const Model* find(MethodId method) { return find(method, owner_of(method)); }
  // The model for a receiver's class, or else Object's.
  const Model* find(MethodId method, std::string_view owner);
  // The value of one of the library's static fields, if it is known.
  Value static_field(FieldId field, Heap& heap) const;

 private:
  std::string_view owner_of(MethodId method) const;
  const Model* search(MethodId method, std::string_view owner) const;

  const program::Program& program_;
  std::vector<std::string_view> names_;  // By type.
  // By method, and then by owner.
  std::unordered_map<std::uint32_t, std::vector<std::pair<std::string_view, const Model*>>> found_;
};

}  // namespace tripod::flow::interpreter
