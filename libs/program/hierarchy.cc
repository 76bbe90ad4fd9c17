#include "program/hierarchy.h"

#include <algorithm>

#include "base/class_names.h"
#include "program/calls.h"
#include "program/platform.h"

namespace tripod::program {
namespace {

// Real classes have a few dozen at most. A chain of thousands would make the lists quadratic.
constexpr std::size_t kMaxSupertypes = 128;

bool is_virtual(const dex::DefinedMethod& method) {
  return (method.access & (dex::kStatic | dex::kPrivate | dex::kConstructor)) == 0;
}

bool may_be_platform(std::string_view descriptor) {
  constexpr std::array kRoots = {"Landroid/", "Lcom/android/", "Ldalvik/", "Ljava", "Lorg/"};
  return descriptor.ends_with(';') && std::ranges::any_of(kRoots, [&](const char* root) {
           return descriptor.starts_with(root);
         });
}

// DEX writes a character above U+FFFF as two surrogates, of three bytes each.
std::string with_surrogates(std::string_view utf8) {
  std::string out;
  for (std::size_t i = 0; i < utf8.size(); ++i) {
    if ((utf8[i] & 0xf8) != 0xf0 || utf8.size() - i < 4) {
      out += utf8[i];
      continue;
    }
    std::uint32_t point = utf8[i] & 0x07;
    for (int rest = 0; rest < 3; ++rest) point = point << 6 | (utf8[++i] & 0x3f);
    for (const std::uint32_t unit : {0xd7c0 + (point >> 10), 0xdc00 + (point & 0x3ff)}) {
      out += {static_cast<char>(0xed), static_cast<char>(0x80 | (unit >> 6 & 0x3f)),
              static_cast<char>(0x80 | (unit & 0x3f))};
    }
  }
  return out;
}

}  // namespace

Hierarchy::Hierarchy(const Program& program, Notes& notes)
    : program_(program), types_(program.type_count()) {
  // Describing a platform type may add its supertypes.
  for (TypeId type{0}; type.value < types_.size(); ++type.value) describe(type);

  std::vector<TypeId> all;
  std::vector<std::uint32_t> ends;
  std::vector<TypeId> list;
  for (TypeId type{0}; type.value < types_.size(); ++type.value) {
    if (!collect_supertypes(type, list)) {
      notes.major_gap("limit", descriptor(type), "it has too many supertypes");
    }
    all.insert(all.end(), list.begin(), list.end());
    ends.push_back(all.size());
  }
  const auto each_pair = [&](auto visit) {
    for (std::uint32_t type = 0, at = 0; type < ends.size(); ++type) {
      for (; at < ends[type]; ++at) visit(TypeId{type}, all[at]);
    }
  };
  supertypes_ = Lists<TypeId>(types_.size(), [&](auto add) {
    each_pair([&](TypeId type, TypeId ancestor) { add(type.value, ancestor); });
  });
  subtypes_ = Lists<TypeId>(types_.size(), [&](auto add) {
    each_pair([&](TypeId type, TypeId ancestor) { add(ancestor.value, type); });
  });
  each_pair([&](TypeId type, TypeId ancestor) {
    Type& inherited = types_[ancestor.value];
    if (inherited.platform_method_list.empty() || is_platform(type)) return;
    const PlatformClass listed{.methods = std::exchange(inherited.platform_method_list, {})};
    for (const std::string_view name : listed.method_names()) {
      if (const StringId id = program.find_string(name)) inherited.platform_methods.push_back(id);
    }
    std::ranges::sort(inherited.platform_methods);
  });

  methods_by_name_ = Lists<MethodId>(program.string_count(), [&](auto add) {
    for (MethodId id{0}; id.value < program.method_count(); ++id.value) {
      add(program.method(id).name.value, id);
    }
  });
  resolved_.reserve(program.method_count());
  for (MethodId id{0}; id.value < program.method_count(); ++id.value)
    resolved_.push_back(inherit(id));

  resolved_fields_.resize(program.field_count());
  for (const Class& owner : program.classes()) {
    for (const dex::DefinedField& field : owner.fields)
      resolved_fields_[field.index] = {field.index};
  }
  for (FieldId id{0}; id.value < program.field_count(); ++id.value) {
    if (resolved_fields_[id.value]) continue;
    const Field& field = program.field(id);
    for (const TypeId ancestor : supertypes(field.owner).subspan(1)) {
      const FieldId found = program.find_field({ancestor, field.name, field.type});
      if (!found || resolved_fields_[found.value] != found) continue;
      resolved_fields_[id.value] = found;
      inherited_fields_.emplace_back(found, id);
      break;
    }
  }
  std::ranges::sort(inherited_fields_);
}

void Hierarchy::describe(TypeId type) {
  const std::string_view name = descriptor(type);
  const auto listed =
      may_be_platform(name) ? find_platform_class(name.substr(1, name.size() - 2)) : std::nullopt;
  Type described;
  if (listed) {
    described = {.supplier = Supplier::kPlatform, .platform_method_list = listed->methods};
    if (!listed->superclass.empty()) described.superclass = platform_type(listed->superclass);
    for (const std::string_view implemented : listed->interfaces) {
      described.interfaces.push_back(platform_type(implemented));
    }
  } else if (const Class* defined = program_.find_class(type)) {
    described = {Supplier::kApp, defined->superclass, defined->interfaces};
  }
  types_[type.value] = std::move(described);
}

TypeId Hierarchy::platform_type(std::string_view name) {
  std::string text = fmt::format("L{};", name);
  if (const TypeId known = find(text)) return known;
  const auto added = extra_types_.emplace(std::move(text), TypeId{type_count()}).first;
  extra_descriptors_.emplace_back(added->first);
  types_.emplace_back();
  return added->second;
}

bool Hierarchy::collect_supertypes(TypeId type, std::vector<TypeId>& out) const {
  const auto is_new = [&](TypeId other) {
    return other && std::ranges::find(out, other) == out.end();
  };
  out.clear();
  for (; is_new(type); type = types_[type.value].superclass) {
    if (out.size() == kMaxSupertypes) return false;
    out.push_back(type);
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    const auto& interfaces = types_[out[i].value].interfaces;
    if (interfaces.size() > kMaxSupertypes) return false;
    for (const TypeId implemented : interfaces) {
      if (out.size() == kMaxSupertypes) return false;
      if (is_new(implemented)) out.push_back(implemented);
    }
  }
  return true;
}

TypeId Hierarchy::find(std::string_view descriptor) const {
  if (const TypeId named = program_.find_type(descriptor)) return named;
  const auto found = extra_types_.find(descriptor);
  return found == extra_types_.end() ? TypeId() : found->second;
}

TypeId Hierarchy::find_java(std::string_view name) const {
  return find(descriptor_of(with_surrogates(name)));
}

std::string_view Hierarchy::descriptor(TypeId type) const {
  return type.value < program_.type_count()
             ? program_.descriptor(type)
             : extra_descriptors_[type.value - program_.type_count()];
}

bool Hierarchy::is_a(TypeId type, TypeId ancestor) const {
  return type && std::ranges::find(supertypes(type), ancestor) != supertypes(type).end();
}

MethodId Hierarchy::inherit(MethodId method) const {
  if (program_.definition(method) != nullptr) return method;
  const auto [owner, name, proto] = program_.method(method);
  if (program_.find_class(owner) == nullptr) return {};
  for (const TypeId ancestor : supertypes(owner).subspan(1)) {
    const MethodId found = program_.find_method({ancestor, name, proto});
    if (found && program_.definition(found) != nullptr) return found;
  }
  return {};
}

FieldId Hierarchy::resolve(FieldId field) const {
  return resolved_fields_[field.value] ? resolved_fields_[field.value] : field;
}

std::vector<FieldId> Hierarchy::aliases(FieldId field) const {
  std::vector<FieldId> names = {field};
  for (const auto& [definition, alias] : std::ranges::equal_range(
           inherited_fields_, field, {}, &std::pair<FieldId, FieldId>::first)) {
    names.push_back(alias);
  }
  return names;
}

MethodId Hierarchy::dispatch(TypeId type, MethodId method) const {
  const auto [owner, name, proto] = program_.method(method);
  for (const TypeId ancestor : supertypes(type)) {
    if (program_.find_class(ancestor) == nullptr) continue;
    const MethodId found = program_.find_method({ancestor, name, proto});
    const dex::DefinedMethod* defined = found ? program_.definition(found) : nullptr;
    if (defined == nullptr || (defined->access & dex::kAbstract) != 0) continue;
    if (is_virtual(*defined) || ancestor == owner) return found;
  }
  return {};
}

bool Hierarchy::platform_declares(TypeId type, StringId name) const {
  return std::ranges::any_of(supertypes(type), [&](TypeId ancestor) {
    const Type& described = types_[ancestor.value];
    // Of a class that we have never heard of, any method might be overridden.
    return described.supplier == Supplier::kUnknown ||
           std::ranges::binary_search(described.platform_methods, name);
  });
}

std::vector<MethodId> Hierarchy::platform_overrides(TypeId type) const {
  std::vector<MethodId> overrides;
  for (const TypeId ancestor : supertypes(type)) {
    const Class* defined = program_.find_class(ancestor);
    if (defined == nullptr) continue;
    for (const dex::DefinedMethod& method : defined->methods) {
      const MethodId id{method.index};
      // Unlike a compiler, Android lets a package-private method override a public one.
      if (is_virtual(method) && platform_declares(type, program_.method(id).name) &&
          dispatch(type, id) == id) {
        overrides.push_back(id);
      }
    }
  }
  return overrides;
}

std::span<const MethodId> Hierarchy::methods_named(StringId name) const {
  return name ? methods_by_name_[name.value] : std::span<const MethodId>();
}

std::vector<Site> Hierarchy::callers(MethodId method) const {
  const Method& called = program_.method(method);
  const dex::DefinedMethod* defined = program_.definition(method);
  const bool overrides = defined != nullptr && is_virtual(*defined);
  std::vector<Site> sites;
  const auto add_sites = [&](TypeId owner, bool only_virtual) {
    const MethodId named = program_.find_method({owner, called.name, called.proto});
    if (!named || (!only_virtual && named != method && resolve(named) != resolve(method))) return;
    for (const Site site : program_.sites(named)) {
      const bool dispatches =
          site.op() == dex::Op::kInvokeVirtual || site.op() == dex::Op::kInvokeInterface;
      if (!only_virtual || dispatches ||
          resolve_call(*this, site.method, site.op(), named) == method)
        sites.push_back(site);
    }
  };
  const bool is_constructor = program_.text(called.name).starts_with('<');
  if (is_constructor) {
    add_sites(called.owner, false);
  } else {
    for (const TypeId heir : subtypes(called.owner)) add_sites(heir, false);
  }
  if (overrides) {
    for (const TypeId ancestor : supertypes(called.owner).subspan(1)) add_sites(ancestor, true);
  }
  return sites;
}

}  // namespace tripod::program
