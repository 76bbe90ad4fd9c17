// Runs Dalvik instructions on known values. It has no effect outside its own heap.
#pragma once

#include "flow/interpreter/fields.h"
#include "program/control_flow.h"

namespace tripod::flow::interpreter {

// About what decoded code takes.
inline constexpr std::size_t kBytesPerUnit = 96;

struct Routine {
  program::Body body;
  program::ControlFlow flow;
};

struct Frame {
  MethodId method;
  const Routine* routine = nullptr;
  std::vector<Value> registers;
  Value result;  // Of the last call.
};

constexpr bool is_branch(dex::Op op) {
  return op >= dex::Op::kGoto && op <= dex::Op::kIfZero && op != dex::Op::kCompare;
}

class Machine {
 public:
  Machine(const program::Program& program, const Members& members, Library& library, Heap& heap,
          Fields& fields)
      : program_(program), members_(members), library_(library), heap_(heap), fields_(fields) {}

  const program::Program& program() const { return program_; }
  Heap& heap() const { return heap_; }
  Fields& fields() const { return fields_; }

  // Nothing if a method has no code that Android would run.
  std::optional<Routine> prepare(MethodId method) const;

  // Runs an instruction that does not branch, and a call to its end. False if the outcome is
  // unknown or an exception; the objects that it was given may then be half changed.
  bool execute(Frame& frame, const dex::Instruction& instruction);
  // Where a goto, an `if` or a switch leads, as an index; nothing if that is unknown.
  std::optional<std::uint32_t> branch(const Frame& frame, std::uint32_t at);

  // One value for the receiver, if there is one, and each parameter.
  std::vector<Value> arguments(const Frame& frame, const dex::Instruction& call) const;

  // The running methods, from the surveyed one inwards.
  std::span<const MethodId> stack() const { return std::span(stack_).subspan(base_); }
  bool is_too_deep() const;
  // Starts a stack of its own for a survey. The result is for leave().
  std::size_t enter(MethodId method);
  void leave(std::size_t outer_base);

  // An object of one of the app's classes, made by its constructor without parameters.
  Value instantiate(TypeId type);
  // The last request for a key from a password, and the key.
  std::pair<std::string, std::string>& last_derivation() { return last_derivation_; }

 private:
  Value produce(Frame& frame, const dex::Instruction& instruction);
  Value allocate(TypeId type);
  Object* array_of(const Value& value);
  Value get_element(const Value& array, const Value& index);
  bool put_element(const Value& array, const Value& index, const Value& value);
  bool fill_array(const Frame& frame, const dex::Instruction& instruction);
  Value filled_array(const Frame& frame, const dex::Instruction& instruction);
  Value is_instance(const Value& value, TypeId type) const;
  Value invoke(const Frame& frame, const dex::Instruction& call);
  MethodId dispatch(MethodId named, const Value& receiver);
  Value run(MethodId method, std::span<const Value> arguments);
  Value run(Frame& frame);

  const program::Program& program_;
  const Members& members_;
  Library& library_;
  Heap& heap_;
  Fields& fields_;
  std::vector<MethodId> stack_;
  std::size_t base_ = 0;
  std::unordered_map<std::uint32_t, std::optional<Routine>> routines_;
  std::unordered_map<std::uint32_t, MethodId> only_targets_;
  std::pair<std::string, std::string> last_derivation_;
};

}  // namespace tripod::flow::interpreter
