// Which definition a reference to a method or a field means.
#pragma once

#include <map>
#include <vector>

#include "program/program.h"

namespace tripod::flow::interpreter {

// Builds its indexes when they are first needed, so threads may not share it.
class Members {
 public:
  explicit Members(const program::Program& program) : program_(program) {}

  // The app's definition that a class has or inherits, or none.
  program::MethodId resolve(program::MethodId method, program::TypeId type) const;
  program::MethodId resolve(program::MethodId method) const {
    return resolve(method, program_.method(method).owner);
  }
  program::FieldId resolve(program::FieldId field);

  // Whether `type` is `base`, or derives from it through the app's classes.
  bool is_a(program::TypeId type, program::TypeId base) const;
  program::MethodId class_initialiser(program::TypeId type) const;
  bool is_constructor(program::MethodId method) const;

  // The references through which a call may reach a defined method, itself among them.
  std::vector<program::MethodId> references(program::MethodId method);
  // The definitions that a virtual call may reach.
  std::vector<program::MethodId> implementations(program::MethodId method);
  // The reads and writes of a defined field, under all of its names.
  std::vector<program::Site> sites(program::FieldId field);

 private:
  std::span<const program::MethodId> namesakes(program::MethodId method);
  void index_fields();

  const program::Program& program_;
  program::Lists<program::MethodId> methods_by_name_;
  std::vector<program::FieldId> definitions_;                  // By field.
  std::multimap<program::FieldId, program::FieldId> aliases_;  // By definition.
};

}  // namespace tripod::flow::interpreter
