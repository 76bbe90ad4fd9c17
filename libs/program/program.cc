#include "program/program.h"

#include <algorithm>

#include "base/text.h"
#include "program/linker.h"

namespace tripod::program {
namespace {

// Far above what compilers produce. Without it, one huge name would be copied into every citation.
constexpr std::size_t kMaxNameBytes = 1024;

void append_bounded(std::string_view raw, std::string& name) {
  const std::string_view kept = raw.substr(0, kMaxNameBytes);
  // Most names need no conversion, and a Bundle holds tens of thousands.
  unsigned char bits = 0;
  for (const char byte : kept) bits |= byte;
  bits < 0x80 ? name += kept : name += to_utf8(kept);
  if (raw.size() > kMaxNameBytes) name += "...";
}

void append_proto(const Program& program, ProtoId id, std::string& name) {
  const std::size_t start = name.size();
  name += '(';
  for (const TypeId parameter : program.parameters(id)) {
    if (name.size() - start < 4 * kMaxNameBytes)
      append_bounded(program.descriptor(parameter), name);
  }
  name += ')';
  append_bounded(program.descriptor(program.return_type(id)), name);
}

std::string member_name(const Program& program, TypeId owner, StringId member) {
  constexpr std::size_t kUsualBytes = 150;
  std::string name;
  name.reserve(kUsualBytes);
  append_bounded(program.descriptor(owner), name);
  name += "->";
  append_bounded(program.text(member), name);
  return name;
}

}  // namespace

Program::Program(std::vector<DexInput> inputs, Notes& notes) : inputs_(std::move(inputs)) {
  Linker(*this, notes).link();
}

const Class* Program::find_class(TypeId id) const {
  const std::uint32_t index =
      id.value < types_.size() ? types_[id.value].class_index : dex::kNoIndex;
  return index == dex::kNoIndex ? nullptr : &classes_[index];
}

std::optional<Body> Program::body(MethodId id) const {
  const dex::DefinedMethod* defined = definition(id);
  if (defined == nullptr || defined->code_offset == 0) return std::nullopt;
  const LinkedDex* dex = find_class(method(id).owner)->dex;
  return Body{dex::read_code(dex->file, defined->code_offset).value(), dex};
}

std::string_view Program::problem(MethodId id) const {
  const auto found =
      std::ranges::lower_bound(problems_, id, {}, [](const auto& p) { return p.first; });
  return found != problems_.end() && found->first == id ? std::string_view(found->second) : "";
}

std::optional<dex::EncodedValue> Program::initial_value(FieldId id) const {
  const Class* owner = find_class(field(id).owner);
  if (owner == nullptr) return std::nullopt;
  const auto defined = std::ranges::find(owner->fields, id.value, &dex::DefinedField::index);
  if (defined == owner->fields.end() || (defined->access & dex::kStatic) == 0) return std::nullopt;
  const auto place = static_cast<std::uint32_t>(defined - owner->fields.begin());
  const dex::DexFile& file = owner->dex->file;
  const auto values = dex::static_values(file, file.class_def(owner->def_index), place + 1);
  if (place >= values.size()) return std::nullopt;
  return values[place];
}

std::vector<std::pair<MethodId, TypeId>> Program::annotations(const Class& owner) const {
  const LinkedDex& dex = *owner.dex;
  std::vector<std::pair<MethodId, TypeId>> found;
  for (const auto [method, type] : dex::method_annotations(
           dex.file, dex.file.class_def(owner.def_index), owner.methods.size())) {
    found.emplace_back(dex.methods[method], dex.types[type]);
  }
  return found;
}

StringId Program::find_string(std::string_view text) const {
  return {string_table_.find(IdTable::hash(text),
                             [&](std::uint32_t id) { return strings_[id] == text; })};
}

TypeId Program::find_type(std::string_view descriptor) const {
  const StringId name = find_string(descriptor);
  return {type_table_.find(IdTable::mix(0, name.value),
                           [&](std::uint32_t id) { return types_[id].descriptor == name; })};
}

FieldId Program::find_field(const Field& field) const {
  return {field_table_.find(hash(field), [&](std::uint32_t id) { return fields_[id] == field; })};
}

MethodId Program::find_method(const Method& method) const {
  return {
      method_table_.find(hash(method), [&](std::uint32_t id) { return methods_[id] == method; })};
}

std::span<const Use> Program::uses(MethodId id) const {
  const dex::DefinedMethod* defined = definition(id);
  if (defined == nullptr) return {};
  return defined->uses.of(find_class(method(id).owner)->dex->contents.uses);
}

std::string Program::type_name(TypeId id) const {
  std::string name;
  append_bounded(descriptor(id), name);
  return name;
}

std::string Program::field_name(FieldId id) const {
  const Field& named = field(id);
  return member_name(*this, named.owner, named.name) + ":" + type_name(named.type);
}

std::string Program::method_name(MethodId id) const {
  const Method& named = method(id);
  std::string name = member_name(*this, named.owner, named.name);
  append_proto(*this, named.proto, name);
  return name;
}

std::string Program::proto_name(ProtoId id) const {
  std::string name;
  append_proto(*this, id, name);
  return name;
}

std::string_view package_of(std::string_view descriptor) {
  return descriptor.substr(0, descriptor.rfind('/') + 1);
}

}  // namespace tripod::program
