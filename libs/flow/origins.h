// Where a value comes from, followed backwards across calls and fields.
#pragma once

#include <deque>
#include <memory>

#include "flow/decoded_strings.h"
#include "program/hierarchy.h"
#include "program/values.h"

namespace tripod::flow {

using program::FieldId;
using program::MethodId;
using program::Operand;
using program::TypeId;
using program::Value;
using program::Values;

// Each method's Values, built when first asked for.
class Bodies {
 public:
  Bodies(const program::Program& program, Notes& notes)
      : program_(program),
        notes_(notes),
        built_(program.method_count()),
        tried_(program.method_count()) {}

  // Null if the method has no code that can be followed.
  const Values* of(MethodId method);
  std::uint32_t built_count() const { return built_count_; }

 private:
  const program::Program& program_;
  Notes& notes_;
  std::vector<std::unique_ptr<Values>> built_;
  std::vector<bool> tried_;
  std::uint32_t built_count_ = 0;
};

// An instruction of a method whose Values are built.
struct Place {
  MethodId method;
  const Values* values = nullptr;
  std::uint32_t index = 0;  // Or, for an Origin, any Value.
  // The call through which a trace entered `method`, so that its parameters lead back there alone.
  const Place* caller = nullptr;

  const dex::Instruction& instruction() const { return values->instruction(index); }
  bool is_parameter() const { return values->is_parameter(index); }
  // Whether it is an instruction that names a method.
  bool is_call() const {
    return !is_parameter() && instruction().info().table == dex::Table::kMethod;
  }
  MethodId called() const { return values->dex().methods[instruction().index]; }
  std::uint32_t operand_count() const { return values->operand_count(index); }
  Place at(std::uint32_t other) const { return {method, values, other, caller}; }
};

// One bounded backward search, which may be asked several questions. What it returns is valid for
// as long as it is.
class Trace {
 public:
  // `reach` is how many other methods it may look into.
  Trace(const program::Hierarchy& hierarchy, Bodies& bodies, const DecodedStrings& decoded,
        int reach)
      : hierarchy_(hierarchy),
        program_(hierarchy.program()),
        bodies_(bodies),
        decoded_(decoded),
        reach_(reach) {}

  // The places that make the value in an operand: allocations, constants, arithmetic, calls to the
  // platform, decoded strings, `this`, and whatever the search could not see past.
  std::vector<Place> origins(const Place& user, std::uint32_t slot);

  // The calls that have `object` as their receiver, in its own method and in order, including those
  // chained on what such a call returns.
  std::vector<Place> calls_on(const Place& object) const;

  // Counts a step of the caller's own against the budget; false once that is spent.
  bool step() { return --steps_ >= 0; }

 private:
  struct Elements;

  // In elements.cc.
  bool takes_element(const Place& call) const;
  bool follow_element(const Place& place, std::vector<Place>& out);
  void find_elements(const Place& user, std::uint32_t slot, Elements elements);
  void add_fillings(const Place& container, Elements elements);
  void add_fillings_of_field(const Place& write, Elements elements);

  void follow_operand(const Place& user, std::uint32_t slot, std::vector<Place>& out);
  void follow(const Place& place, std::vector<Place>& out);
  bool follow_parameter(const Place& place, std::vector<Place>& out);
  bool follow_field(const Place& place, std::vector<Place>& out);
  bool follow_call(const Place& place, std::vector<Place>& out);

  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  Bodies& bodies_;
  const DecodedStrings& decoded_;
  int reach_;
  int steps_ = 400;
  std::deque<Place> calls_;
  std::vector<Place> open_;  // Being followed, so a cycle leads back to one of them.
};

// The instruction at a site.
std::optional<Place> place_of(Bodies& bodies, program::Site site);

}  // namespace tripod::flow
