// The app's own methods and fields, as the interpreter asks about them.
#pragma once

#include <vector>

#include "program/hierarchy.h"

namespace tripod::flow::interpreter {

class Members {
 public:
  explicit Members(const program::Hierarchy& hierarchy);

  const program::Hierarchy& hierarchy() const { return hierarchy_; }

  // The definition that a device would use, or none if it is the platform's.
  program::MethodId resolve(program::MethodId method) const;
  program::FieldId resolve(program::FieldId field) const;

  program::MethodId class_initialiser(program::TypeId type) const;
  bool is_constructor(program::MethodId method) const;

  // How many classes a search for a method's callers or implementations visits.
  std::int64_t fan_out(program::MethodId method) const;
  // The definitions that a call may reach.
  std::vector<program::MethodId> targets(program::MethodId method, dex::Op op) const;
  // The reads and writes of a defined field, under all of its names.
  std::vector<program::Site> sites(program::FieldId field) const;

 private:
  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  std::vector<bool> is_defined_;  // By field.
};

}  // namespace tripod::flow::interpreter
