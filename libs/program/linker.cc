#include "program/linker.h"

#include <algorithm>

#include "base/parallel.h"

namespace tripod::program {
namespace {

using dex::Table;

// Strings and type lists may overlap in a hostile file, and reading them all would be quadratic.
constexpr std::int64_t kTimesOver = 4;

}  // namespace

void Linker::link() {
  read_files();
  reserve();
  for (LinkedDex& dex : program_.dex_files_) {
    allowance_ += kTimesOver * std::ssize(dex.file.own_bytes());
    dangling_index_ = false;
    link_tables(dex);
    link_uses(dex);
    define_classes(dex);
    if (allowance_ < 0) {
      notes_.major_gap("limit", dex.file.name(), "its names share far more data than it holds");
      allowance_ = 0;
    }
    if (dangling_index_) {
      notes_.tampering("dex/index", dex.file.name(), "a table names a row that does not exist",
                       pb::recovered);
    }
  }
  std::ranges::sort(program_.problems_);
  index_sites();
}

void Linker::read_files() {
  auto& files = program_.dex_files_;
  for (const DexInput& input : program_.inputs_) {
    for (dex::DexFile& file : dex::DexFile::open(input.content.bytes(), input.name, notes_)) {
      files.push_back({std::move(file)});
    }
  }
  // Files in one container can all claim the same rows, which would multiply the work.
  std::int64_t room = 0;
  for (const DexInput& input : program_.inputs_) room += std::ssize(input.content.bytes());
  std::erase_if(files, [&](const LinkedDex& dex) {
    const dex::DexFile& file = dex.file;
    std::int64_t rows = file.class_count() + (file.count(Table::kString) / 64);
    for (const Table table : {Table::kType, Table::kProto, Table::kField, Table::kMethod}) {
      rows += file.count(table);
    }
    if (4 * rows > room) notes_.major_gap("limit", file.name(), "its tables overlap");
    room -= 4 * rows;
    return room < 0;
  });
  std::vector<Notes> notes(files.size());
  parallel_for(files.size(), [&](std::size_t i) {
    files[i].contents = dex::read_contents(files[i].file, notes[i]);
  });
  for (const Notes& part : notes) notes_.merge(part);
}

void Linker::reserve() {
  const auto total = [&](Table table) {
    std::size_t sum = 0;
    // Instructions hold 16-bit indexes, so more rows than this are rare, or a lie.
    for (const LinkedDex& dex : program_.dex_files_)
      sum += std::min(dex.file.count(table), 1U << 17);
    return sum;
  };
  // Debug information and annotations account for a third of the strings, and are never linked.
  program_.string_table_ = IdTable(total(Table::kString) / 2);
  program_.type_table_ = IdTable(total(Table::kType));
  proto_table_ = IdTable(total(Table::kProto));
  program_.field_table_ = IdTable(total(Table::kField));
  program_.method_table_ = IdTable(total(Table::kMethod));
  program_.strings_.reserve(total(Table::kString));
  program_.types_.reserve(total(Table::kType));
  program_.fields_.reserve(total(Table::kField));
  program_.methods_.reserve(total(Table::kMethod));
  program_.definitions_.reserve(total(Table::kMethod));
  program_.classes_.reserve(total(Table::kType));
}

void Linker::link_tables(LinkedDex& dex) {
  const dex::DexFile& file = dex.file;
  const auto fill = [&](auto& ids, Table table, auto id_of) {
    ids.reserve(file.count(table));
    for (std::uint32_t index = 0; index < file.count(table); ++index) ids.push_back(id_of(index));
  };
  dex.strings.resize(file.count(Table::kString));
  fill(dex.types, Table::kType,
       [&](std::uint32_t index) { return intern_type(string_at(dex, file.type(index))); });
  fill(dex.protos, Table::kProto,
       [&](std::uint32_t index) { return intern_proto(dex, file.proto(index)); });
  fill(dex.fields, Table::kField, [&](std::uint32_t index) {
    const dex::MemberRef ref = file.field(index);
    const Field field{type_at(dex, ref.owner), string_at(dex, ref.name), type_at(dex, ref.type)};
    return intern_member<FieldId>(program_.field_table_, program_.fields_, field);
  });
  fill(dex.methods, Table::kMethod, [&](std::uint32_t index) {
    const dex::MemberRef ref = file.method(index);
    const Method method{type_at(dex, ref.owner), string_at(dex, ref.name), proto_at(dex, ref.type)};
    return intern_member<MethodId>(program_.method_table_, program_.methods_, method);
  });
  program_.definitions_.resize(program_.methods_.size());
}

void Linker::link_uses(LinkedDex& dex) {
  for (Use& use : dex.contents.uses) {
    const Table table = use.table();
    if (table == Table::kMethod) {
      use.target = dex.methods[use.target].value;
    } else if (table == Table::kField) {
      use.target = dex.fields[use.target].value;
    } else if (table == Table::kType) {
      use.target = dex.types[use.target].value;
    } else if (table == Table::kString) {
      use.target = string_at(dex, use.target).value;
    } else {
      const auto site =
          table == Table::kCallSite ? dex::call_site(dex.file, use.target) : std::nullopt;
      use.target =
          site && site->implementation ? dex.methods[*site->implementation].value : MethodId::kNone;
    }
  }
  for (dex::DefinedField& field : dex.contents.fields) field.index = dex.fields[field.index].value;
  for (dex::DefinedMethod& method : dex.contents.methods)
    method.index = dex.methods[method.index].value;
  for (dex::BrokenMethod& broken : dex.contents.broken)
    broken.index = dex.methods[broken.index].value;
}

void Linker::define_classes(LinkedDex& dex) {
  dex::Contents& contents = dex.contents;
  for (const dex::DefinedClass& defined : contents.classes) {
    const dex::ClassDef def = dex.file.class_def(defined.def_index);
    const TypeId type = dex.types[def.type];
    if (const Class* earlier = program_.find_class(type)) {
      const bool same_file = earlier->dex == &dex;
      (notes_.*(same_file ? &Notes::tampering : &Notes::quirk))(
          same_file ? "dex/duplicate-class" : "dex/shadowed-class", dex.file.name(),
          program_.type_name(type) + " is defined again", pb::shadowed);
      continue;
    }
    // Android refuses a class that lists another's member.
    const auto keep_own = [&](auto members, const auto& table) {
      const auto foreign = std::ranges::remove_if(
          members, [&](const auto& member) { return table[member.index].owner != type; });
      dangling_index_ |= !foreign.empty();
      return members.first(members.size() - foreign.size());
    };
    program_.types_[type.value].class_index = program_.classes_.size();
    Class& added = program_.classes_.emplace_back(Class{
        .type = type,
        .superclass = def.superclass == dex::kNoIndex ? TypeId() : type_at(dex, def.superclass),
        .access = def.access,
        .fields = keep_own(defined.fields.of(contents.fields), program_.fields_),
        .methods = keep_own(defined.methods.of(contents.methods), program_.methods_),
        .unverifiable = defined.unverifiable,
        .dex = &dex,
        .def_index = defined.def_index});
    append_types(dex, def.interfaces, added.interfaces);
    for (const dex::DefinedMethod& method : added.methods) {
      const dex::DefinedMethod*& definition = program_.definitions_[method.index];
      if (definition == nullptr) definition = &method;
    }
  }
  for (const dex::BrokenMethod& broken : contents.broken) {
    const MethodId method{broken.index};
    const Class* owner = program_.find_class(program_.method(method).owner);
    if (owner == nullptr || owner->dex != &dex) continue;
    program_.problems_.emplace_back(method, broken.problem);
    notes_.gap("broken-method", program_.method_name(method), broken.problem);
    notes_.tampering("dex/junk-code", dex.file.name(), broken.problem, pb::recovered);
  }
}

void Linker::index_sites() {
  std::uint32_t keys = 0;
  const std::array tables = {std::pair(Table::kMethod, program_.method_count()),
                             std::pair(Table::kField, program_.field_count()),
                             std::pair(Table::kType, program_.type_count()),
                             std::pair(Table::kString, program_.string_count())};
  for (const auto& [table, count] : tables) {
    program_.first_keys_[static_cast<std::size_t>(table)] = std::exchange(keys, keys + count);
  }
  program_.first_keys_[static_cast<std::size_t>(Table::kCallSite)] =
      program_.first_key(Table::kMethod);
  program_.sites_ = Lists<Site>(keys, [&](auto add) {
    for (const Class& owner : program_.classes_) {
      for (const dex::DefinedMethod& method : owner.methods) {
        if (program_.definitions_[method.index] != &method) continue;
        for (const Use use : method.uses.of(owner.dex->contents.uses)) {
          if (use.target == MethodId::kNone) continue;
          add(program_.first_key(use.table()) + use.target,
              Site{MethodId{method.index}, use.offset, use.opcode});
        }
      }
    }
  });
  for (const auto& [table, count] : tables) {
    const std::uint32_t first = program_.first_key(table);
    program_.site_counts_[static_cast<std::size_t>(table)] =
        program_.sites_.total(first, first + count);
  }
}

StringId Linker::intern_string(std::string_view text) {
  auto& strings = program_.strings_;
  const std::uint32_t id =
      program_.string_table_.intern(IdTable::hash(text), strings.size(),
                                    [&](std::uint32_t known) { return strings[known] == text; });
  if (id == strings.size()) strings.push_back(text);
  return {id};
}

StringId Linker::string_at(LinkedDex& dex, std::uint32_t index) {
  if (index >= dex.strings.size()) {
    dangling_index_ = true;
    return intern_string("?");
  }
  StringId& id = dex.strings[index];
  if (id) return id;
  const std::string_view text = allowance_ < 0 ? "?" : dex.file.string(index);
  afford(text.size());
  return id = intern_string(text);
}

TypeId Linker::intern_type(StringId descriptor) {
  auto& types = program_.types_;
  const std::uint32_t id = program_.type_table_.intern(
      IdTable::mix(0, descriptor.value), types.size(),
      [&](std::uint32_t known) { return types[known].descriptor == descriptor; });
  if (id == types.size()) types.push_back({descriptor});
  return {id};
}

TypeId Linker::type_at(const LinkedDex& dex, std::uint32_t index) {
  if (index < dex.types.size()) return dex.types[index];
  dangling_index_ = true;
  return intern_type(intern_string("?"));
}

void Linker::append_types(const LinkedDex& dex, Bytes list, std::vector<TypeId>& out) {
  if (!afford(list.size())) return;
  for (ByteReader reader(list); reader.remaining() > 0;) out.push_back(type_at(dex, reader.u16()));
}

ProtoId Linker::intern_proto(const LinkedDex& dex, const dex::ProtoRef& ref) {
  auto& types = program_.proto_types_;
  auto& protos = program_.protos_;
  dex::Run run{static_cast<std::uint32_t>(types.size())};
  types.push_back(type_at(dex, ref.return_type));
  // A call passes at most 255 registers.
  append_types(dex, ref.parameters.first(std::min<std::size_t>(ref.parameters.size(), 2 * 255)),
               types);
  run.count = types.size() - run.first;
  std::uint64_t hash = 0;
  for (const TypeId type : run.of(types)) hash = IdTable::mix(hash, type.value);
  const std::uint32_t id = proto_table_.intern(hash, protos.size(), [&](std::uint32_t known) {
    return std::ranges::equal(protos[known].of(types), run.of(types));
  });
  if (id == protos.size()) {
    protos.push_back(run);
  } else {
    types.resize(run.first);
  }
  return {id};
}

ProtoId Linker::proto_at(const LinkedDex& dex, std::uint32_t index) {
  return index < dex.protos.size() ? dex.protos[index] : intern_proto(dex, {dex::kNoIndex, {}});
}

template <class MemberId, class Member>
MemberId Linker::intern_member(IdTable& table, std::vector<Member>& members, const Member& member) {
  const std::uint32_t id =
      table.intern(Program::hash(member), members.size(),
                   [&](std::uint32_t known) { return members[known] == member; });
  if (id == members.size()) members.push_back(member);
  return {id};
}

bool Linker::afford(std::size_t bytes) {
  allowance_ -= static_cast<std::int64_t>(bytes);
  return allowance_ >= 0;
}

}  // namespace tripod::program
