#include "flow/interpreter/members.h"

#include <algorithm>

namespace tripod::flow::interpreter {

using program::FieldId;
using program::MethodId;
using program::TypeId;

Members::Members(const program::Hierarchy& hierarchy)
    : hierarchy_(hierarchy), program_(hierarchy.program()), is_defined_(program_.field_count()) {
  for (const program::Class& defined : program_.classes()) {
    if (hierarchy.is_platform(defined.type)) continue;
    for (const dex::DefinedField& field : defined.fields) {
      // A damaged class may list another's field.
      if (program_.field({field.index}).owner == defined.type) is_defined_[field.index] = true;
    }
  }
}

MethodId Members::resolve(MethodId method) const {
  const MethodId found = hierarchy_.resolve(method);
  return found && !hierarchy_.is_platform(program_.method(found).owner) ? found : MethodId();
}

FieldId Members::resolve(FieldId field) const {
  const FieldId found = hierarchy_.resolve(field);
  return is_defined_[found.value] ? found : FieldId();
}

bool Members::is_constructor(MethodId method) const {
  return program_.text(program_.method(method).name) == "<init>";
}

MethodId Members::class_initialiser(TypeId type) const {
  const program::Class* defined = program_.find_class(type);
  if (defined == nullptr) return {};
  for (const dex::DefinedMethod& method : defined->methods) {
    if (program_.text(program_.method({method.index}).name) == "<clinit>") return {method.index};
  }
  return {};
}

std::int64_t Members::fan_out(MethodId method) const {
  const TypeId owner = program_.method(method).owner;
  return std::ssize(hierarchy_.subtypes(owner)) + std::ssize(hierarchy_.supertypes(owner));
}

std::vector<MethodId> Members::targets(MethodId method, dex::Op op) const {
  if (!resolve(method)) return {};
  if (op != dex::Op::kInvokeVirtual && op != dex::Op::kInvokeInterface) return {resolve(method)};
  std::vector<MethodId> found;
  for (const TypeId type : hierarchy_.subtypes(program_.method(method).owner)) {
    if (const MethodId target = hierarchy_.dispatch(type, method)) found.push_back(target);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

std::vector<program::Site> Members::sites(FieldId field) const {
  std::vector<program::Site> found;
  for (const FieldId name : hierarchy_.aliases(field)) {
    found.insert(found.end(), program_.sites(name).begin(), program_.sites(name).end());
  }
  return found;
}

}  // namespace tripod::flow::interpreter
