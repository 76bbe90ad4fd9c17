#include "program/ownership.h"

#include <algorithm>
#include <numeric>

#include "program/platform.h"

namespace tripod::program {
namespace {

constexpr std::uint32_t kSmallestLibrary = 12;

enum class Naming : std::uint8_t { kOther, kOwn, kLibrary };

std::vector<Naming> name_classes(const Program& program, const pb::App& app) {
  std::string own = "L" + app.package() + "/";
  std::ranges::replace(own, '.', '/');
  std::vector<std::string_view> packages(framework().library_packages().begin(),
                                         framework().library_packages().end());
  std::ranges::sort(packages);
  std::vector<Naming> naming(program.type_count());
  for (const Class& defined : program.classes()) {
    const std::string_view name = program.descriptor(defined.type);
    const auto after = std::ranges::upper_bound(packages, name);
    if (name.starts_with(own)) {
      naming[defined.type.value] = Naming::kOwn;
    } else if (after != packages.begin() && name.starts_with(after[-1])) {
      naming[defined.type.value] = Naming::kLibrary;
    }
  }
  return naming;
}

template <class Visit>
void each_named_type(const Program& program, const Class& defined, Visit visit) {
  if (defined.superclass) visit(defined.superclass);
  for (const TypeId implemented : defined.interfaces) visit(implemented);
  for (const dex::DefinedMethod& method : defined.methods) {
    for (const Use use : method.uses.of(defined.dex->contents.uses)) {
      if (use.table() == dex::Table::kMethod) visit(program.method({use.target}).owner);
      if (use.table() == dex::Table::kField) visit(program.field({use.target}).owner);
      if (use.table() == dex::Table::kType) visit(TypeId{use.target});
    }
  }
}

// Resource tables are generated under the app's package, and libraries do read them.
bool is_generated(std::string_view name) {
  return name.find("/R$") != std::string_view::npos || name.ends_with("/DataBinderMapperImpl;");
}

}  // namespace

Ownership::Ownership(const Program& program, const pb::App& app)
    : program_(program), library_(program.type_count()) {
  const std::vector<Naming> naming = name_classes(program, app);
  std::vector<std::uint32_t> leaders(program.type_count());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto web_of = [&](std::uint32_t type) {
    while (leaders[type] != type) type = leaders[type] = leaders[leaders[type]];
    return type;
  };
  for (const Class& defined : program.classes()) {
    if (naming[defined.type.value] != Naming::kLibrary) continue;
    bool knows_the_app = false;
    each_named_type(program, defined, [&](TypeId named) {
      if (named == defined.type) return;
      if (naming[named.value] == Naming::kLibrary) {
        leaders[web_of(defined.type.value)] = web_of(named.value);
      } else if (naming[named.value] == Naming::kOwn) {
        knows_the_app |= !is_generated(program.descriptor(named));
      }
    });
    library_[defined.type.value] = !knows_the_app;
  }
  std::vector<std::uint32_t> sizes(program.type_count());
  for (const Class& defined : program.classes()) ++sizes[web_of(defined.type.value)];
  for (const Class& defined : program.classes()) {
    if (sizes[web_of(defined.type.value)] < kSmallestLibrary) library_[defined.type.value] = false;
  }
}

}  // namespace tripod::program
