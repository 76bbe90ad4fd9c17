// Which instruction makes each value in a method, and which instructions use it.
#pragma once

#include "program/control_flow.h"

namespace tripod::program {

// A value is named by the index of the instruction that makes it; a call's result by the call's.
// Parameters follow the instructions. Moves and casts make no value: they are seen through.
using Value = std::uint32_t;

// What an instruction reads, by slot:
//   a call or a filled array   the receiver if there is one, then one slot for each argument
//   a write to memory          the value, then the object or array, then the index
//   anything else              the registers that it reads, in the order a, b, c
struct Operand {
  std::uint32_t instruction;
  std::uint32_t slot;
};

class Values {
 public:
  // An error if the method has no readable code, or is too tangled to resolve in bounded steps.
  static Result<Values> build(const Program& program, MethodId method);

  const ControlFlow& flow() const { return flow_; }
  const LinkedDex& dex() const { return *dex_; }
  const dex::Instruction& instruction(std::uint32_t index) const {
    return flow_.instructions()[index];
  }

  // Parameters are counted like a call's slots: the receiver is 0.
  std::uint32_t parameter_count() const { return parameter_count_; }
  Value parameter(std::uint32_t slot) const { return flow_.instructions().size() + slot; }
  bool is_parameter(Value value) const { return value >= parameter(0); }
  std::uint32_t slot_of_parameter(Value value) const { return value - parameter(0); }

  // 0 in dead code.
  std::uint32_t operand_count(std::uint32_t instruction) const {
    return first_operand_[instruction + 1] - first_operand_[instruction];
  }
  // The values that may arrive in an operand; none if the slot does not exist.
  std::span<const Value> origins(Operand operand) const {
    if (operand.slot >= operand_count(operand.instruction)) return {};
    return operands_[first_operand_[operand.instruction] + operand.slot].of(origins_);
  }
  // In instruction order.
  std::span<const Operand> uses(Value value) const { return uses_[value]; }

 private:
  friend class ValuesBuilder;

  ControlFlow flow_;
  const LinkedDex* dex_ = nullptr;
  std::uint32_t parameter_count_ = 0;
  std::vector<std::uint32_t> first_operand_;
  std::vector<dex::Run> operands_;  // Of origins_.
  std::vector<Value> origins_;
  Lists<Operand> uses_;
};

}  // namespace tripod::program
