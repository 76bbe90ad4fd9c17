// What each framework holds, and what its bridges let a script do.
#include <algorithm>
#include <set>

#include "base/class_names.h"
#include "base/split.h"
#include "base/text.h"
#include "extract/citations.h"
#include "extract/frameworks/borrowed_names.h"
#include "extract/frameworks/frameworks.h"
#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

using program::MethodId;
using Described = pb::AppFramework;

// How far the code behind a bridge is followed.
constexpr std::size_t kMaxDepth = 5;
constexpr std::size_t kMaxMethods = 400;
constexpr std::size_t kMaxActions = 40;
constexpr int kListedUses = 3;
constexpr std::size_t kMaxPackages = 500;

std::string shown(std::string_view raw) { return shorten(to_utf8(raw), 200); }

void add_ability(const pb::Capability& capability, pb::CodePoint at, Described::Bridge& bridge) {
  Described::Ability& ability = *bridge.add_abilities();
  ability.set_capability(capability.id());
  ability.set_summary(capability.summary());
  *ability.mutable_at() = std::move(at);
}

struct Heavier {
  bool operator()(const pb::Capability* a, const pb::Capability* b) const {
    return a->weight() != b->weight() ? a->weight() > b->weight() : a->id() < b->id();
  }
};

// Java's and .NET's names for one member differ only in case and in underscores.
std::string folded(std::string_view name) {
  std::string key = lower_case(name);
  std::erase(key, '_');
  std::ranges::replace(key, '/', '.');
  return key;
}

class Describer {
 public:
  Describer(LoadedApp& app, std::span<const CatalogueUse> uses)
      : app_(app), uses_(uses), citations_(app) {
    for (const pb::Capability& capability : app.catalogue().capabilities()) {
      if (capability.weight() > 0 && is_possible(capability, app.package().app()))
        possible_.insert(&capability);
    }
  }

  Described describe(const Framework& framework, std::span<const Bridge> bridges) {
    Described described;
    described.set_id(framework.profile->id());
    described.set_name(framework.profile->name());
    described.mutable_signs()->Add(framework.signs.begin(), framework.signs.end());
    add_scripts(framework, described);
    for (const Bridge& bridge : bridges) *described.add_bridges() = describe(framework, bridge);
    if (framework.profile->reflective()) add_platform_classes(framework, described);
    const auto weight = [&](const Described::Bridge* bridge) {
      const auto& all = app_.catalogue().capabilities();
      return std::pair(
          !bridge->library(),
          bridge->abilities().empty()
              ? 0
              : std::ranges::find(all, bridge->abilities(0).capability(), &pb::Capability::id)
                    ->weight());
    };
    auto& listed = *described.mutable_bridges();
    std::stable_sort(listed.pointer_begin(), listed.pointer_end(),
                     [&](const auto* a, const auto* b) { return weight(a) > weight(b); });
    described.set_bridge_count(listed.size());
    return described;
  }

 private:
  static void add_scripts(const Framework& framework, Described& described) {
    std::set<std::string> packages;
    for (const ScriptFile& file : framework.scripts) {
      Described::Script& script = *described.add_scripts();
      script.set_file(file.name);
      script.set_format(file.script->format());
      script.set_size(file.size);
      script.set_strings(file.script->literals().size());
      script.set_parts(file.script->parts().size());
      script.set_library(file.library);
      script.set_problem(file.script->problem());
      if (packages.size() >= kMaxPackages) continue;
      packages.insert(file.script->packages().begin(), file.script->packages().end());
      // Cordova copies each plugin's scripts to a folder of its name.
      const auto [folder, rest] = split_once(split_once(file.name, "/plugins/").second, "/");
      if (!rest.empty() && !framework.profile->reflective()) packages.insert(shown(folder));
    }
    auto& scripts = *described.mutable_scripts();
    std::stable_sort(scripts.pointer_begin(), scripts.pointer_end(), [](auto* a, auto* b) {
      return std::pair(!a->library(), a->size()) > std::pair(!b->library(), b->size());
    });
    described.set_script_count(scripts.size());
    described.mutable_packages()->Add(packages.begin(), packages.end());
  }

  Described::Bridge describe(const Framework& framework, const Bridge& bridge) {
    Described::Bridge described;
    described.set_name(shown(bridge.name));
    described.set_java_class(app_.program().type_name(bridge.type));
    for (const std::string& action : std::set(bridge.actions.begin(), bridge.actions.end())) {
      if (std::cmp_less(described.methods_size(), kMaxActions))
        described.add_methods(shown(action));
    }
    std::map<const pb::Capability*, const CatalogueUse*, Heavier> abilities;
    for (const MethodId method : behind(bridge)) {
      for (const CatalogueUse& use :
           std::ranges::equal_range(uses_, method, {}, &CatalogueUse::method)) {
        if (possible_.contains(use.capability)) abilities.emplace(use.capability, &use);
      }
    }
    described.set_library(bridge.library);
    for (const auto& [capability, use] : abilities)
      add_ability(*capability, citations_.cite(use->method, use->offset), described);
    std::vector<std::string> names = bridge.aliases;
    if (names.empty()) names.push_back(bridge.name);
    for (const ScriptFile& file : framework.scripts) {
      for (const std::string& name : names) add_uses(file, file.script->find(name), described);
    }
    return described;
  }

  static void add_uses(const ScriptFile& file, const scripts::Literal* name,
                       Described::Bridge& bridge) {
    if (name == nullptr) return;
    for (const scripts::Place place : name->uses()) {
      if (bridge.uses_size() < kListedUses) *bridge.add_uses() = file.cite(*name, place);
    }
  }

  // The nearest first. A library's code counts only if it is of the bridge's own package.
  std::vector<MethodId> behind(const Bridge& bridge) {
    const program::Program& program = app_.program();
    const std::string_view package = program::package_of(program.descriptor(bridge.type));
    std::vector<MethodId> methods = bridge.entries;
    std::set<MethodId> seen(methods.begin(), methods.end());
    const auto reach = [&](const program::CallEdge& edge) {
      const bool is_near = !app_.ownership().is_library(edge.to) ||
                           program.descriptor(program.method(edge.to).owner).starts_with(package);
      // A component that it starts is a story of its own.
      const bool is_call = edge.kind == program::CallEdge::Kind::kCall ||
                           edge.kind == program::CallEdge::Kind::kCallback;
      if (is_near && is_call && methods.size() < kMaxMethods && seen.insert(edge.to).second)
        methods.push_back(edge.to);
    };
    for (std::size_t depth = 0, done = 0; depth < kMaxDepth; ++depth) {
      for (const std::size_t level = methods.size(); done < level; ++done)
        app_.call_graph().each_edge(methods[done], reach);
    }
    return methods;
  }

  // Those of Android's own that a script names, together with a member that the catalogue has.
  void add_platform_classes(const Framework& framework, Described& described) {
    struct Member {
      std::string_view descriptor;
      std::string_view name;
      const pb::Capability* capability;
    };
    std::multimap<std::string, Member, std::less<>> members;  // By class.
    for (const pb::Capability& capability : app_.catalogue().capabilities()) {
      for (const std::string& method : capability.methods()) {
        const auto [owner, member] = split_once(method, "->");
        if (capability.weight() > 0 && owner.starts_with("Landroid/") && !contains(member, "<")) {
          members.emplace(folded(owner.substr(1, owner.size() - 2)),
                          Member{owner, split_once(member, "(").first, &capability});
        }
      }
    }
    std::map<std::string_view, Described::Bridge> bridges;
    std::map<std::string_view, std::map<const pb::Capability*, pb::CodePoint, Heavier>> abilities;
    for (const ScriptFile& file : framework.scripts) {
      for (const scripts::Literal& literal : file.script->literals()) {
        const bool is_platform =
            literal.text.starts_with("android") || literal.text.starts_with("Android");
        if (!is_platform || literal.text.size() > 200 || literal.uses().empty() ||
            file.is_library(literal.uses()[0]))
          continue;
        const auto [owner, called] = split_once(literal.text, "::");
        for (auto [at, end] = members.equal_range(folded(owner)); at != end; ++at) {
          const Member& member = at->second;
          const scripts::Literal* named =
              called.empty() ? file.script->find(member.name) : &literal;
          if (called.empty() ? named == nullptr || named->role != scripts::Role::kValue
                             : folded(called) != folded(member.name))
            continue;
          Described::Bridge& bridge = bridges[member.descriptor];
          if (std::ranges::count(bridge.methods(), member.name) > 0) continue;
          bridge.add_methods(std::string(member.name));
          if (bridge.uses().empty()) add_uses(file, &literal, bridge);
          abilities[member.descriptor].emplace(member.capability,
                                               file.cite(*named, named->uses()[0]));
        }
      }
    }
    for (auto& [descriptor, bridge] : bridges) {
      bridge.set_name(java_name(descriptor));
      bridge.set_java_class(std::string(descriptor));
      for (auto& [capability, at] : abilities[descriptor])
        add_ability(*capability, std::move(at), bridge);
      *described.add_bridges() = std::move(bridge);
    }
  }

  LoadedApp& app_;
  std::span<const CatalogueUse> uses_;
  Citations citations_;
  std::set<const pb::Capability*> possible_;
};

}  // namespace

std::vector<Described> describe_frameworks(LoadedApp& app, std::span<const CatalogueUse> uses) {
  std::vector<Described> described = find_packers(app);
  const Frameworks& frameworks = app.frameworks();
  if (frameworks.found.empty()) return described;
  Describer describer(app, uses);
  for (std::size_t i = 0; i < frameworks.found.size(); ++i)
    described.push_back(describer.describe(frameworks.found[i], frameworks.bridges[i]));
  return described;
}

}  // namespace tripod::extract
