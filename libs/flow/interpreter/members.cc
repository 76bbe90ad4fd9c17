#include "flow/interpreter/members.h"

namespace tripod::flow::interpreter {
namespace {

using program::FieldId;
using program::MethodId;
using program::TypeId;

// A hostile hierarchy may be a cycle.
constexpr std::size_t kMaxAncestors = 64;

// The first of a class and its ancestors in the app that `accept` takes, superclasses first.
template <class Accept>
TypeId find_ancestor(const program::Program& program, TypeId start, Accept accept) {
  std::array<TypeId, kMaxAncestors> pending = {start};
  std::size_t count = 1;
  for (std::size_t seen = 0; count > 0 && seen < kMaxAncestors; ++seen) {
    const TypeId type = pending[--count];
    if (accept(type)) return type;
    const program::Class* defined = program.find_class(type);
    if (defined == nullptr) continue;
    for (const TypeId parent : defined->interfaces) {
      if (count + 1 == kMaxAncestors) break;
      pending[count++] = parent;
    }
    if (defined->superclass) pending[count++] = defined->superclass;
  }
  return {};
}

}  // namespace

MethodId Members::resolve(MethodId method, TypeId type) const {
  program::Method named = program_.method(method);
  if (type == named.owner && program_.definition(method) != nullptr) return method;
  MethodId found;
  const TypeId owner = find_ancestor(program_, type, [&](TypeId ancestor) {
    named.owner = ancestor;
    found = program_.find_method(named);
    return found && program_.definition(found) != nullptr;
  });
  return owner ? found : MethodId();
}

void Members::index_fields() {
  definitions_.resize(program_.field_count());
  for (const program::Class& defined : program_.classes()) {
    for (const dex::DefinedField& field : defined.fields) definitions_[field.index] = {field.index};
  }
  for (FieldId id{0}; id.value < definitions_.size(); ++id.value) {
    program::Field named = program_.field(id);
    if (definitions_[id.value] || program_.find_class(named.owner) == nullptr) continue;
    FieldId found;
    const TypeId owner = find_ancestor(program_, named.owner, [&](TypeId ancestor) {
      named.owner = ancestor;
      found = program_.find_field(named);
      return found && definitions_[found.value] == found;
    });
    if (!owner) continue;
    definitions_[id.value] = found;
    aliases_.emplace(found, id);
  }
}

FieldId Members::resolve(FieldId field) {
  if (definitions_.empty()) index_fields();
  return definitions_[field.value];
}

bool Members::is_a(TypeId type, TypeId base) const {
  return static_cast<bool>(
      find_ancestor(program_, type, [&](TypeId ancestor) { return ancestor == base; }));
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

std::span<const MethodId> Members::namesakes(MethodId method) {
  const auto key = [&](MethodId id) {
    const program::Method& named = program_.method(id);
    return ((named.name.value * 31) + named.proto.value) % program_.method_count();
  };
  if (methods_by_name_.total() == 0) {
    methods_by_name_ = program::Lists<MethodId>(program_.method_count(), [&](auto add) {
      for (MethodId id{0}; id.value < program_.method_count(); ++id.value) add(key(id), id);
    });
  }
  return methods_by_name_[key(method)];
}

std::vector<MethodId> Members::references(MethodId method) {
  const dex::DefinedMethod* defined = program_.definition(method);
  if ((defined->access & (dex::kPrivate | dex::kConstructor)) != 0) return {method};
  const program::Method& named = program_.method(method);
  std::vector<MethodId> found;
  for (const MethodId other : namesakes(method)) {
    const auto& [owner, name, proto] = program_.method(other);
    if (name != named.name || proto != named.proto || program_.sites(other).empty()) continue;
    const bool overridden = (defined->access & dex::kStatic) == 0 && is_a(named.owner, owner);
    if (overridden || resolve(other) == method) found.push_back(other);
  }
  return found;
}

std::vector<MethodId> Members::implementations(MethodId method) {
  const program::Method& named = program_.method(method);
  std::vector<MethodId> found;
  const auto add = [&](MethodId id) {
    const dex::DefinedMethod* defined = id ? program_.definition(id) : nullptr;
    if (defined != nullptr && (defined->access & dex::kAbstract) == 0) found.push_back(id);
  };
  add(resolve(method));
  for (const MethodId other : namesakes(method)) {
    const auto& [owner, name, proto] = program_.method(other);
    if (name == named.name && proto == named.proto && other != method && is_a(owner, named.owner)) {
      add(other);
    }
  }
  return found;
}

std::vector<program::Site> Members::sites(FieldId field) {
  if (definitions_.empty()) index_fields();
  std::vector<program::Site> found(program_.sites(field).begin(), program_.sites(field).end());
  for (auto [at, end] = aliases_.equal_range(field); at != end; ++at) {
    const auto more = program_.sites(at->second);
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

}  // namespace tripod::flow::interpreter
