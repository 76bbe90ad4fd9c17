// All of an app's DEX files linked into one, with dense ids and full cross-references.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/id.h"
#include "dex/code.h"
#include "dex/contents.h"
#include "dex/encoded.h"
#include "program/id_table.h"
#include "program/lists.h"

namespace tripod::program {

// Each is dense across the whole app, and covers what code refers to as well as what it defines.
using StringId = Id<struct StringTag>;
using TypeId = Id<struct TypeTag>;
using ProtoId = Id<struct ProtoTag>;
using FieldId = Id<struct FieldTag>;
using MethodId = Id<struct MethodTag>;

// A dex::Use whose target is the value of an app-wide id. That of invoke-custom is the MethodId of
// the lambda's body, or none; that of a method handle or a prototype is none.
using Use = dex::Use;

// An instruction, by its method.
struct Site {
  MethodId method;
  std::uint32_t offset : 24 = 0;
  std::uint32_t opcode : 8 = 0;

  dex::Op op() const { return dex::kOpcodes[opcode].op; }
};

// Members as code names them: `owner` may merely inherit them. See Hierarchy::resolve.
struct Field {
  TypeId owner;
  StringId name;
  TypeId type;
  friend bool operator==(const Field&, const Field&) = default;
};
struct Method {
  TypeId owner;
  StringId name;
  ProtoId proto;
  friend bool operator==(const Method&, const Method&) = default;
};

// One DEX file, and the app-wide id of each index in its tables.
struct LinkedDex {
  dex::DexFile file;
  dex::Contents contents;         // Member indexes and targets are replaced by app-wide ids.
  std::vector<StringId> strings;  // Only names, descriptors and what code loads.
  std::vector<TypeId> types;
  std::vector<ProtoId> protos;
  std::vector<FieldId> fields;
  std::vector<MethodId> methods;
};

struct Class {
  TypeId type;
  TypeId superclass;  // May be none.
  std::vector<TypeId> interfaces;
  std::uint32_t access = 0;
  std::span<const dex::DefinedField> fields;    // `index` is a FieldId's value.
  std::span<const dex::DefinedMethod> methods;  // `index` is a MethodId's value.
  bool unverifiable = false;
  const LinkedDex* dex = nullptr;
  std::uint32_t def_index = 0;
};

// A method's code. The `index` of every instruction in it lies within its table in `dex`.
struct Body {
  dex::Code code;
  const LinkedDex* dex;
};

struct DexInput {
  std::string name;
  Buffer content;
};

// Immutable, so threads may share it. Of several classes of one name, it holds the one that Android
// loads. Text is Modified UTF-8 as stored, except from the *_name functions.
class Program {
 public:
  // `inputs` are in load order. What cannot be read costs only itself, and is a gap in `notes`.
  Program(std::vector<DexInput> inputs, Notes& notes);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  std::span<const LinkedDex> dex_files() const { return dex_files_; }
  std::span<const Class> classes() const { return classes_; }
  std::uint32_t string_count() const { return strings_.size(); }
  std::uint32_t type_count() const { return types_.size(); }
  std::uint32_t field_count() const { return fields_.size(); }
  std::uint32_t method_count() const { return methods_.size(); }

  std::string_view text(StringId id) const { return strings_[id.value]; }
  std::string_view descriptor(TypeId id) const { return text(types_[id.value].descriptor); }
  const Field& field(FieldId id) const { return fields_[id.value]; }
  const Method& method(MethodId id) const { return methods_[id.value]; }
  TypeId return_type(ProtoId id) const { return proto_types_[protos_[id.value].first]; }
  std::span<const TypeId> parameters(ProtoId id) const {
    return protos_[id.value].of(proto_types_).subspan(1);
  }

  // Null for what the app does not define.
  const Class* find_class(TypeId id) const;
  const dex::DefinedMethod* definition(MethodId id) const { return definitions_[id.value]; }
  // Nothing if the method is not defined, has no code, or has code that cannot be read.
  std::optional<Body> body(MethodId id) const;
  // Why a method's code cannot be read; empty if it can.
  std::string_view problem(MethodId id) const;
  // The constant that a static field starts with, if its class defines one. Indexes in it belong to
  // that class's DEX file.
  std::optional<dex::EncodedValue> initial_value(FieldId id) const;

  // The annotations on a class's methods, by their types.
  std::vector<std::pair<MethodId, TypeId>> annotations(const Class& owner) const;

  // These give none for what no DEX file mentions.
  StringId find_string(std::string_view text) const;
  TypeId find_type(std::string_view descriptor) const;
  FieldId find_field(const Field& field) const;
  MethodId find_method(const Method& method) const;

  // Cross-references, each way. Uses are ordered by offset, and sites by class, method and offset.
  std::span<const Use> uses(MethodId id) const;
  std::span<const Site> sites(MethodId id) const {
    return sites_[first_key(dex::Table::kMethod) + id.value];
  }
  std::span<const Site> sites(FieldId id) const {
    return sites_[first_key(dex::Table::kField) + id.value];
  }
  std::span<const Site> sites(StringId id) const {
    return sites_[first_key(dex::Table::kString) + id.value];
  }
  std::span<const Site> sites(TypeId id) const {
    return sites_[first_key(dex::Table::kType) + id.value];
  }

  // How many instructions name something in one table.
  std::uint32_t site_count(dex::Table table) const {
    return site_counts_[static_cast<std::size_t>(table)];
  }

  // Valid UTF-8 of bounded length: Lpkg/Class;  Lpkg/Class;->name:I  Lpkg/Class;->name(I)V
  std::string type_name(TypeId id) const;
  std::string field_name(FieldId id) const;
  std::string method_name(MethodId id) const;
  std::string proto_name(ProtoId id) const;

 private:
  friend class Linker;

  struct Type {
    StringId descriptor;
    std::uint32_t class_index = dex::kNoIndex;
  };

  template <class Member>
  static std::uint64_t hash(const Member& member) {
    const auto& [owner, name, type] = member;
    return IdTable::mix(IdTable::mix(0, std::uint64_t{owner.value} << 32 | name.value), type.value);
  }

  std::uint32_t first_key(dex::Table table) const {
    return first_keys_[static_cast<std::size_t>(table)];
  }

  std::vector<DexInput> inputs_;
  std::vector<LinkedDex> dex_files_;
  std::vector<Class> classes_;

  std::vector<std::string_view> strings_;
  std::vector<Type> types_;
  std::vector<dex::Run> protos_;  // Of proto_types_: the return type, then the parameters.
  std::vector<TypeId> proto_types_;
  std::vector<Field> fields_;
  std::vector<Method> methods_;
  IdTable string_table_;
  IdTable type_table_;
  IdTable field_table_;
  IdTable method_table_;

  std::vector<const dex::DefinedMethod*> definitions_;
  std::vector<std::pair<MethodId, std::string>> problems_;  // Sorted.
  std::array<std::uint32_t, 8> first_keys_ = {};            // Where each table starts in sites_.
  std::array<std::uint32_t, 8> site_counts_ = {};
  Lists<Site> sites_;
};

// Lpkg/ for Lpkg/Class;
std::string_view package_of(std::string_view descriptor);

}  // namespace tripod::program
