#include "program/ownership.h"

#include <algorithm>
#include <numeric>

#include "program/named_types.h"
#include "program/platform.h"

namespace tripod::program {
namespace {

constexpr std::uint32_t kSmallestLibrary = 12;
// An SDK that starts itself from the manifest brings more classes than this.
constexpr std::size_t kSmallestSdk = 100;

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
  claim_planted_components(app);
}

void Ownership::claim_planted_components(const pb::App& app) {
  std::vector<TypeId> components;
  for (const pb::Component& component : app.components()) {
    std::string descriptor = "L" + component.name() + ";";
    std::ranges::replace(descriptor, '.', '/');
    const TypeId type = program_.find_type(descriptor);
    // One with no filter runs only if the library itself starts it.
    const bool is_triggered =
        !component.filters().empty() || component.kind() == pb::Component::provider;
    if (type && is_library(type) && is_triggered && component.enabled()) components.push_back(type);
  }
  if (components.empty()) return;
  // Marks, and returns, the library classes that `start` leads to and that are not yet marked.
  std::vector<bool> marked(library_.size());
  const auto spread = [&](std::vector<TypeId> found, std::size_t most) {
    for (std::size_t i = 0; i < found.size() && found.size() < most; ++i) {
      each_named_type(program_, *program_.find_class(found[i]), [&](TypeId named) {
        if (!is_library(named) || marked[named.value]) return;
        marked[named.value] = true;
        found.push_back(named);
      });
    }
    return found;
  };
  std::vector<TypeId> own;
  for (const Class& defined : program_.classes()) {
    if (!is_library(defined.type)) own.push_back(defined.type);
  }
  spread(std::move(own), SIZE_MAX);
  for (const TypeId component : components) {
    if (marked[component.value]) continue;
    const std::vector<TypeId> cluster = spread({component}, kSmallestSdk);
    for (const TypeId type : cluster) {
      marked[type.value] = false;
      if (cluster.size() < kSmallestSdk) library_[type.value] = false;
    }
  }
}

}  // namespace tripod::program
