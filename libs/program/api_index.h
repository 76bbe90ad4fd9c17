// Binds the names in catalogues and models to a program's ids.
#pragma once

#include "program/hierarchy.h"

namespace tripod::program {

class ApiIndex {
 public:
  explicit ApiIndex(const Hierarchy& hierarchy);

  // The references that `name` covers. It is Lpkg/Class;->name, with a prototype or the start of
  // one to choose among overloads; a name that ends in * is a prefix. A call through a subclass
  // counts, unless that class puts code of its own in place of a platform method.
  std::vector<MethodId> methods(std::string_view name) const;
  // The same, for the part after "->" in a class that is already found.
  std::vector<MethodId> methods(TypeId owner, std::string_view member) const;

  // The app's overrides of the platform method `name`.
  std::vector<MethodId> overrides(std::string_view name) const;

  // For Lpkg/Class;->NAME.
  std::vector<FieldId> fields(std::string_view name) const;

 private:
  template <class Keep>
  std::vector<MethodId> select(TypeId owner, std::string_view member, Keep keep) const;

  const Hierarchy& hierarchy_;
  Lists<MethodId> methods_by_owner_;
  Lists<FieldId> fields_by_owner_;
};

}  // namespace tripod::program
