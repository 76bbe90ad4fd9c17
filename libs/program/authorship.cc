#include "program/authorship.h"

#include <algorithm>
#include <set>

#include "base/launcher.h"
#include "program/named_types.h"

namespace tripod::program {
namespace {

// Optimisers merge a few classes of the app with those of libraries, so the further we follow
// references, the more of the libraries we would take.
constexpr int kRounds = 3;
constexpr std::size_t kLongestObfuscatedName = 3;

// Lcom/acme/ for Lcom/acme/app/Main;
std::string_view vendor_of(std::string_view descriptor) {
  const std::size_t first = descriptor.find('/');
  if (first == std::string_view::npos) return descriptor;
  const std::size_t second = descriptor.find('/', first + 1);
  return descriptor.substr(0, (second == std::string_view::npos ? first : second) + 1);
}

bool is_obfuscated(std::string_view descriptor) {
  const std::size_t slash = descriptor.rfind('/');
  const std::string_view name = descriptor.substr(slash == std::string_view::npos ? 1 : slash + 1);
  return name.substr(0, kLongestObfuscatedName + 1).find_first_of("$;") != name.npos;
}

// An SDK may bring components too, so the others count only if none is plainly the app's.
std::set<std::string_view> find_vendors(const Hierarchy& hierarchy, const Ownership& ownership,
                                        const pb::App& app) {
  std::set<std::string_view> plain;
  std::set<std::string_view> all;
  for (const pb::Component& component : app.components()) {
    const TypeId type = hierarchy.find_java(component.name());
    if (!type || hierarchy.is_platform(type) || ownership.is_library(type)) continue;
    const std::string_view vendor = vendor_of(hierarchy.descriptor(type));
    all.insert(vendor);
    if (is_launcher(component) || component.name().starts_with(app.package() + ".")) {
      plain.insert(vendor);
    }
  }
  return plain.empty() ? all : plain;
}

}  // namespace

std::vector<const Class*> authored_classes(const Hierarchy& hierarchy, const Ownership& ownership,
                                           const pb::App& app) {
  const Program& program = hierarchy.program();
  const std::set<std::string_view> vendors = find_vendors(hierarchy, ownership, app);
  std::vector<const Class*> authored;
  std::vector<const Class*> doubtful;
  for (const Class& defined : program.classes()) {
    if (ownership.is_library(defined.type)) continue;
    const bool is_vendors =
        vendors.empty() || vendors.contains(vendor_of(program.descriptor(defined.type)));
    (is_vendors ? authored : doubtful).push_back(&defined);
  }

  std::vector<bool> is_authored(program.type_count());
  std::vector<bool> used_by_author(program.type_count());
  for (std::size_t round = 0, seen = 0; round < kRounds && !doubtful.empty(); ++round) {
    for (; seen < authored.size(); ++seen) {
      is_authored[authored[seen]->type.value] = true;
      each_named_type(program, *authored[seen],
                      [&](TypeId named) { used_by_author[named.value] = true; });
    }
    std::vector<bool> names_author(program.type_count());
    std::vector<bool> used_by_others(program.type_count());
    for (const Class* other : doubtful) {
      each_named_type(program, *other, [&](TypeId named) {
        if (is_authored[named.value]) names_author[other->type.value] = true;
        if (named != other->type) used_by_others[named.value] = true;
      });
    }
    std::erase_if(doubtful, [&](const Class* other) {
      const std::uint32_t type = other->type.value;
      const bool joins = names_author[type] || (used_by_author[type] && !used_by_others[type] &&
                                                is_obfuscated(program.descriptor(other->type)));
      if (joins) authored.push_back(other);
      return joins;
    });
    if (seen == authored.size()) break;
  }
  return authored;
}

}  // namespace tripod::program
