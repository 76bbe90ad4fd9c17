// Subtyping and member resolution, across the app's classes and the platform's.
#pragma once

#include <map>

#include "program/program.h"

namespace tripod::program {

// Immutable. Platform supertypes that the app never names get TypeIds past Program::type_count().
class Hierarchy {
 public:
  Hierarchy(const Program& program, Notes& notes);

  const Program& program() const { return program_; }
  std::uint32_t type_count() const { return types_.size(); }
  TypeId find(std::string_view descriptor) const;
  // For a name with dots, as a manifest or Class.forName gives it.
  TypeId find_java(std::string_view name) const;
  std::string_view descriptor(TypeId type) const;

  // The type, its superclasses from the nearest, and then its interfaces.
  std::span<const TypeId> supertypes(TypeId type) const { return supertypes_[type.value]; }
  // With the type itself.
  std::span<const TypeId> subtypes(TypeId type) const { return subtypes_[type.value]; }
  // False if either is none.
  bool is_a(TypeId type, TypeId ancestor) const;
  // Whether the device supplies it: the app has no such class, or only a copy of a platform one.
  bool is_platform(TypeId type) const { return types_[type.value].supplier != Supplier::kApp; }

  // The definition that a reference means, by inheritance; none if the app has none.
  MethodId resolve(MethodId method) const { return resolved_[method.value]; }
  // The field as its defining class names it, or `field` itself if the app does not define it.
  FieldId resolve(FieldId field) const;
  // Every way that code names a resolved field.
  std::vector<FieldId> aliases(FieldId field) const;
  // What a virtual call to `method` runs on an instance of `type`; none if it is not the app's.
  MethodId dispatch(TypeId type, MethodId method) const;

  // The methods of a class, inherited ones too, that override one of the platform's.
  std::vector<MethodId> platform_overrides(TypeId type) const;
  // Whether the platform type `type` declares or inherits an instance method of this name.
  bool platform_declares(TypeId type, StringId name) const;

  // Every method reference with this name.
  std::span<const MethodId> methods_named(StringId name) const;
  // Every call that may run a defined method, judging by classes alone.
  std::vector<Site> callers(MethodId method) const;

 private:
  enum class Supplier : std::uint8_t { kApp, kPlatform, kUnknown };
  struct Type {
    Supplier supplier = Supplier::kUnknown;
    TypeId superclass;
    std::vector<TypeId> interfaces;
    std::vector<StringId> platform_methods;  // Sorted; only if an app class inherits them.
    std::string_view platform_method_list;
  };

  void describe(TypeId type);
  TypeId platform_type(std::string_view name);
  bool collect_supertypes(TypeId type, std::vector<TypeId>& out) const;
  MethodId inherit(MethodId method) const;

  const Program& program_;
  std::vector<Type> types_;
  std::map<std::string, TypeId, std::less<>> extra_types_;
  std::vector<std::string_view> extra_descriptors_;
  Lists<TypeId> supertypes_;
  Lists<TypeId> subtypes_;
  Lists<MethodId> methods_by_name_;
  std::vector<MethodId> resolved_;
  std::vector<std::pair<FieldId, FieldId>> inherited_fields_;  // Definition, then alias; sorted.
  std::vector<FieldId> resolved_fields_;
};

}  // namespace tripod::program
