#include "program/api_index.h"

#include "base/split.h"

namespace tripod::program {

ApiIndex::ApiIndex(const Hierarchy& hierarchy) : hierarchy_(hierarchy) {
  const Program& program = hierarchy.program();
  methods_by_owner_ = Lists<MethodId>(hierarchy.type_count(), [&](auto add) {
    for (MethodId id{0}; id.value < program.method_count(); ++id.value) {
      add(program.method(id).owner.value, id);
    }
  });
  fields_by_owner_ = Lists<FieldId>(hierarchy.type_count(), [&](auto add) {
    for (FieldId id{0}; id.value < program.field_count(); ++id.value) {
      add(program.field(id).owner.value, id);
    }
  });
}

template <class Keep>
std::vector<MethodId> ApiIndex::select(TypeId owner, std::string_view member, Keep keep) const {
  std::vector<MethodId> found;
  if (!owner) return found;
  const Program& program = hierarchy_.program();
  const auto [name, parameters] = split_once(member, "(");
  const std::string_view proto = member.substr(name.size());
  const auto consider = [&](MethodId id) {
    if (!keep(id)) return;
    if (proto.empty() || program.proto_name(program.method(id).proto).starts_with(proto)) {
      found.push_back(id);
    }
  };
  if (name.ends_with('*') || name == "<init>") {
    const std::string_view prefix = split_once(name, "*").first;
    const auto heirs =
        name == "<init>" ? std::span<const TypeId>(&owner, 1) : hierarchy_.subtypes(owner);
    for (const TypeId heir : heirs) {
      for (const MethodId id : methods_by_owner_[heir.value]) {
        const std::string_view text = program.text(program.method(id).name);
        if (text.starts_with(prefix) && text.starts_with('<') == name.starts_with('<'))
          consider(id);
      }
    }
    return found;
  }
  for (const MethodId id : hierarchy_.methods_named(program.find_string(name))) {
    if (hierarchy_.is_a(program.method(id).owner, owner)) consider(id);
  }
  return found;
}

std::vector<MethodId> ApiIndex::methods(std::string_view name) const {
  const auto [owner, member] = split_once(name, "->");
  return methods(hierarchy_.find(owner), member);
}

std::vector<MethodId> ApiIndex::methods(TypeId owner, std::string_view member) const {
  const Program& program = hierarchy_.program();
  return select(owner, member, [&](MethodId id) {
    const MethodId defined = hierarchy_.resolve(id);
    return !defined || !hierarchy_.is_platform(owner) ||
           program.definition(defined)->code_offset == 0 ||
           hierarchy_.is_platform(program.method(defined).owner);
  });
}

std::vector<MethodId> ApiIndex::overrides(std::string_view name) const {
  const auto [owner, member] = split_once(name, "->");
  return select(hierarchy_.find(owner), member, [&](MethodId id) {
    const dex::DefinedMethod* defined = hierarchy_.program().definition(id);
    return defined != nullptr && defined->code_offset != 0 && (defined->access & dex::kStatic) == 0;
  });
}

std::vector<FieldId> ApiIndex::fields(std::string_view name) const {
  const auto [owner_name, member] = split_once(name, "->");
  const Program& program = hierarchy_.program();
  const TypeId owner = hierarchy_.find(owner_name);
  const StringId wanted = program.find_string(member);
  std::vector<FieldId> found;
  if (!owner || !wanted) return found;
  for (const TypeId heir : hierarchy_.subtypes(owner)) {
    for (const FieldId id : fields_by_owner_[heir.value]) {
      if (program.field(id).name == wanted) found.push_back(id);
    }
  }
  return found;
}

}  // namespace tripod::program
