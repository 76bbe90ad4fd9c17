// What the app's fields hold, where that does not depend on what the app has done so far.
#pragma once

#include <functional>
#include <map>

#include "flow/interpreter/constancy.h"

namespace tripod::flow::interpreter {

// A field has a known value in four cases:
//  - it belongs to an object that the running code made and still owns;
//  - the running code assigned it, and nothing unknown has run since;
//  - it is static, and only its class's initialiser assigns it;
//  - one method assigns it, always the same value.
// Fields are definitions, and an unknown result means none of these.
class Fields {
 public:
  // The state of one method's survey.
  struct Scope {
    enum class Stage : std::uint8_t { kRunning, kFinished, kFailed };

    MethodId method;
    TypeId initialises;  // If it is a class initialiser.
    Stage stage = Stage::kRunning;
    Region region;
    bool forked = false;        // It has met an unknown branch.
    bool in_dead_code = false;  // Whose writes count for nothing.
    bool skipped_call = false;  // To the app's own code.
    std::map<FieldId, Object*> cells;
    std::map<FieldId, Value> assigned;  // Static fields, since something unknown last ran.
    std::map<FieldId, Value> stored;    // Fields that this method alone assigns.
  };

  // `survey` must see to it that a method's Scope is open, or has been.
  Fields(const program::Program& program, const Members& members, Library& library, Heap& heap,
         std::function<void(MethodId)> survey);

  // Null if the method has been opened before. Scopes nest.
  Scope* open(MethodId method);
  void close(bool finished);
  // The fields that a closed scope left hidden text in.
  std::vector<FieldId> hidden_text_fields(MethodId method);

  // `reader` is the method that holds the instruction.
  Value get_static(FieldId field, MethodId reader);
  Value get(const Value& owner, FieldId field, MethodId reader);
  bool put_static(FieldId field, const Value& value);
  bool put(const Value& owner, FieldId field, const Value& value);

  // The surveyed method itself assigns a field, of whatever object. False if nobody will ask.
  bool observe(FieldId field, const Value& value);
  // Something unknown has run.
  void forget_assignments();

  // Whether an object's contents are known.
  bool can_read(Object& object) {
    return !object.is_mutable() || heap_.can_write(object) || can_read_shared(object);
  }

 private:
  Scope& current() const { return *open_.back(); }
  Scope* surveyed(MethodId method);
  bool can_read_shared(Object& object);
  Value initial_value(FieldId field);
  Value read_initial_value(FieldId field);
  bool has_one_constructor(TypeId type);
  Object* cell(Scope& scope, FieldId field);
  Value initialised_value(FieldId field, MethodId initialiser);
  Value settled_value(FieldId field, MethodId reader);
  bool is_reference(FieldId field) const;
  void hold(const Value& value, FieldId field);

  const program::Program& program_;
  const Members& members_;
  Heap& heap_;
  Constancy constancy_;
  std::function<void(MethodId)> survey_;
  std::map<MethodId, std::unique_ptr<Scope>> scopes_;  // Null once nothing needs it.
  std::map<std::uint32_t, const Scope*> by_region_;
  std::map<TypeId, MethodId> initialisers_;
  std::map<FieldId, Value> initial_values_;
  std::vector<Scope*> open_;
};

}  // namespace tripod::flow::interpreter
