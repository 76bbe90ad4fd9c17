#include "extract/frameworks/bridges.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/class_names.h"
#include "extract/frameworks/borrowed_names.h"
#include "extract/frameworks/bridge_names.h"
#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

using program::MethodId;
using program::TypeId;
using Sort = pb::FrameworkProfile::Bridge;

constexpr std::size_t kMaxBridges = 500;
constexpr std::size_t kMaxEntries = 200;
constexpr std::size_t kMaxAliases = 8;
constexpr std::size_t kMaxOffered = 40;
constexpr std::size_t kMaxNameBytes = 200;
constexpr std::size_t kMaxMakers = 8;

class BridgeFinder {
 public:
  BridgeFinder(LoadedApp& app, const Framework& framework)
      : app_(app), framework_(framework), hierarchy_(app.hierarchy()), program_(app.program()) {}

  std::vector<Bridge> find() && {
    const pb::FrameworkProfile& profile = *framework_.profile;
    if (profile.id() == "flutter") {
      add_flutter(profile.bridges(0));
    } else if (!profile.bridges().empty()) {
      for (const auto& [java_class, service] : framework_.services)
        configured_.emplace(hierarchy_.find_java(java_class), service.substr(0, kMaxNameBytes));
      for (const Sort& sort : profile.bridges())
        sort.base().empty() ? add_interfaces(sort) : add_plugins(sort);
    }
    if (profile.reflective()) {
      for (const ScriptFile& file : framework_.scripts) add_named_classes(file);
    }
    for (Bridge& bridge : bridges_) {
      const std::string_view descriptor = program_.descriptor(bridge.type);
      if (bridge.name.empty()) {
        const std::string name = java_name(descriptor.substr(0, 4 * kMaxNameBytes));
        bridge.name = name.substr(name.rfind('.') + 1);
      }
      bridge.library = std::ranges::any_of(profile.library_bridges(), [&](const auto& start) {
        return bridge.name.starts_with(start) || descriptor.starts_with(start);
      });
    }
    unmask_borrowed_names(app_, bridges_);
    return std::move(bridges_);
  }

 private:
  // Null if it is no class of the app's, is known already, or is one too many.
  Bridge* add(TypeId type) {
    if (program_.find_class(type) == nullptr || !known_.insert(type).second) return nullptr;
    if (known_.size() == kMaxBridges + 1)
      app_.notes().gap("limit", "bridges", fmt::format("only {} are followed", kMaxBridges));
    return known_.size() > kMaxBridges ? nullptr : &bridges_.emplace_back(Bridge{type});
  }

  std::string_view name_of(MethodId method) const {
    return program_.text(program_.method(method).name);
  }

  // Those that a class below `base` has, inherited ones too.
  std::vector<MethodId> methods_of(TypeId type, TypeId base, const auto& choose) const {
    std::vector<MethodId> found;
    for (const TypeId ancestor : hierarchy_.supertypes(type)) {
      const program::Class* defined = program_.find_class(ancestor);
      if (defined == nullptr || ancestor == base) continue;
      for (const MethodId declared : choose(*defined)) {
        const MethodId runs = ancestor == type ? declared : hierarchy_.dispatch(type, declared);
        if (found.size() == kMaxEntries) return found;
        if (runs && std::ranges::count(found, runs) == 0) found.push_back(runs);
      }
    }
    return found;
  }

  std::vector<MethodId> methods_named(TypeId type, TypeId base, std::string_view name) const {
    return methods_of(type, base, [&](const program::Class& defined) {
      std::vector<MethodId> named;
      for (const dex::DefinedMethod& method : defined.methods) {
        if (name_of({method.index}) == name) named.push_back({method.index});
      }
      return named;
    });
  }

  std::vector<std::string_view> strings_in(MethodId method) const {
    std::vector<std::string_view> strings;
    for (const program::Use use : program_.uses(method)) {
      if (use.op() == dex::Op::kConstString && program_.text({use.target}).size() <= kMaxNameBytes)
        strings.push_back(program_.text({use.target}));
    }
    return strings;
  }

  // Its actions are the strings that it compares something with.
  void add_dispatcher(Bridge& bridge, MethodId method) const {
    bridge.entries.push_back(method);
    const auto uses = program_.uses(method);
    for (std::size_t i = 1; i < uses.size() && bridge.actions.size() < kMaxEntries; ++i) {
      if (uses[i - 1].op() == dex::Op::kConstString && uses[i].table() == dex::Table::kMethod &&
          is_listed(name_of({uses[i].target}), "equals equalsIgnoreCase areEqual"))
        bridge.actions.emplace_back(program_.text({uses[i - 1].target}).substr(0, kMaxNameBytes));
    }
  }

  void add_plugins(const Sort& sort) {
    TypeId base = hierarchy_.find(sort.base());
    const program::Class* child = program_.find_class(program_.find_type(sort.known_child()));
    // The annotation is then likely to have been renamed too.
    const bool is_renamed =
        !base && child != nullptr && program_.find_class(child->superclass) != nullptr;
    if (is_renamed) base = child->superclass;
    if (!base) return;
    const auto annotated = [&](const program::Class& defined) {
      std::vector<MethodId> methods;
      for (const auto& [method, type] : program_.annotations(defined)) {
        if (is_renamed ? program_.find_class(type) != nullptr
                       : program_.descriptor(type).ends_with(sort.annotation()))
          methods.push_back(method);
      }
      return methods;
    };
    for (const TypeId type : hierarchy_.subtypes(base)) {
      Bridge* bridge = type != base && is_concrete(type) ? add(type) : nullptr;
      if (bridge == nullptr) continue;
      if (sort.dispatcher().empty()) {
        bridge->entries = methods_of(type, base, annotated);
        for (const MethodId method : bridge->entries)
          bridge->actions.emplace_back(name_of(method).substr(0, kMaxNameBytes));
      }
      for (const MethodId method : methods_named(type, base, sort.dispatcher()))
        add_dispatcher(*bridge, method);
      bridge->name = annotated_name(*program_.find_class(type)).substr(0, kMaxNameBytes);
      if (const auto found = configured_.find(type); found != configured_.end())
        bridge->name = found->second;
      // One that offers nothing, and that no configuration names, is a view or a part of the
      // runtime.
      if (bridge->entries.empty() && (bridge->name.empty() || !sort.name_getter().empty())) {
        bridges_.pop_back();
      } else if (!sort.name_getter().empty()) {
        bridge->name = name_from(methods_named(type, base, sort.name_getter()));
      }
    }
  }

  // The app's code makes these and names them as it runs, so a script is known to use one by the
  // names of its methods.
  void add_interfaces(const Sort& sort) {
    for (const program::Class& defined : program_.classes()) {
      if (app_.ownership().is_library(defined.type)) continue;
      Bridge* bridge = nullptr;
      for (const auto& [method, type] : program_.annotations(defined)) {
        if (!program_.descriptor(type).ends_with(sort.annotation())) continue;
        if (bridge == nullptr) bridge = add(defined.type);
        if (bridge == nullptr || bridge->entries.size() == kMaxEntries) break;
        bridge->is_root = false;
        bridge->entries.push_back(method);
        bridge->actions.emplace_back(name_of(method).substr(0, kMaxNameBytes));
        if (bridge->aliases.size() < kMaxOffered) bridge->aliases.push_back(bridge->actions.back());
      }
    }
  }

  // The first word that one of them loads.
  std::string name_from(const std::vector<MethodId>& getters) const {
    for (const MethodId getter : getters) {
      for (const std::string_view text : strings_in(getter)) {
        if (!text.empty() && text.find_first_of(" .[") == std::string_view::npos)
          return std::string(text);
      }
    }
    return {};
  }

  bool is_concrete(TypeId type) const {
    const program::Class* defined = program_.find_class(type);
    return defined != nullptr && (defined->access & dex::kAbstract) == 0;
  }

  bool is_in_scripts(std::string_view text) const {
    return std::ranges::any_of(framework_.scripts, [&](const ScriptFile& file) {
      return file.script->find(text) != nullptr;
    });
  }

  // A channel is named where it is made, by a string that the Dart code has too, unless it is one
  // of Flutter's own that the app never uses.
  void add_channels(Bridge& bridge, MethodId maker) {
    if (!searched_.emplace(bridge.type, maker).second) return;
    for (const std::string_view text : strings_in(maker)) {
      const bool is_name = text.size() > 4 && !contains(text, " ") && !contains(text, ":") &&
                           text.find_first_of("/._") != std::string_view::npos;
      if (is_name && bridge.aliases.size() < kMaxAliases &&
          (text.starts_with("flutter/") || is_in_scripts(text)))
        bridge.aliases.emplace_back(text);
    }
  }

  std::vector<MethodId> makers_of(TypeId type) const {
    std::vector<MethodId> makers;
    for (const program::Site site : program_.sites(type)) {
      if (site.op() == dex::Op::kNewInstance && makers.size() < kMaxMakers)
        makers.push_back(site.method);
    }
    return makers;
  }

  void add_flutter(const Sort& sort) {
    for (const auto& [type, package] : registered_plugins(hierarchy_)) {
      Bridge* bridge = add(type);
      if (bridge == nullptr) continue;
      bridge->name = package;
      for (const dex::DefinedMethod& method : program_.find_class(type)->methods) {
        if (bridge->entries.size() == kMaxEntries) break;
        bridge->entries.push_back({method.index});
        add_channels(*bridge, {method.index});
      }
    }
    const std::size_t plugins = bridges_.size();
    MethodId dispatcher = channel_dispatcher(program_);
    if (const TypeId base = hierarchy_.find(sort.base())) {
      for (const MethodId method : app_.apis().methods(base, sort.dispatcher())) {
        if (program_.method(method).owner == base) dispatcher = method;
      }
    }
    if (!dispatcher) return;
    for (const TypeId type : hierarchy_.subtypes(program_.method(dispatcher).owner)) {
      const MethodId handler =
          is_concrete(type) ? hierarchy_.dispatch(type, dispatcher) : MethodId();
      if (handler) add_handler(type, handler, plugins);
    }
  }

  // A handler belongs to the plugin that it is, or that alone makes it.
  void add_handler(TypeId type, MethodId handler, std::size_t plugins) {
    const std::vector<MethodId> makers = makers_of(type);
    for (Bridge& plugin : std::span(bridges_).first(plugins)) {
      const auto is_its = [&](MethodId maker) {
        return program_.method(maker).owner == plugin.type;
      };
      if (plugin.type == type || (!makers.empty() && std::ranges::all_of(makers, is_its)))
        return add_dispatcher(plugin, handler);
    }
    Bridge* bridge = add(type);
    if (bridge == nullptr) return;
    bridge->is_plugin = false;
    add_dispatcher(*bridge, handler);
    for (const MethodId maker : makers) add_channels(*bridge, maker);
    const auto& own = program_.find_class(type)->methods;
    for (const dex::DefinedMethod& method : own.first(std::min(own.size(), kMaxEntries))) {
      if (bridge->aliases.empty() && method.index != handler.value)
        add_channels(*bridge, {method.index});
    }
    if (!bridge->aliases.empty()) bridge->name = bridge->aliases[0];
  }

  // A script calls Java by the name of a class, with dots or slashes, and that of a method.
  void add_named_classes(const ScriptFile& file) {
    for (const scripts::Literal& literal : file.script->literals()) {
      if (literal.role != scripts::Role::kValue || literal.text.size() > kMaxNameBytes ||
          literal.text.find_first_of("./") == std::string_view::npos ||
          file.is_library(literal.uses()[0]))
        continue;
      const TypeId type = program_.find_type(descriptor_of(literal.text));
      Bridge* bridge = type && !app_.ownership().is_library(type) ? add(type) : nullptr;
      if (bridge == nullptr) continue;
      bridge->name = literal.text;
      for (const dex::DefinedMethod& method : program_.find_class(type)->methods) {
        const std::string_view name = name_of({method.index});
        const scripts::Literal* named =
            name.size() > kMaxNameBytes ? nullptr : file.script->find(name);
        if (named == nullptr || named->role != scripts::Role::kValue || name.starts_with('<') ||
            bridge->entries.size() == kMaxEntries)
          continue;
        bridge->entries.push_back({method.index});
        bridge->actions.emplace_back(name);
      }
    }
  }

  LoadedApp& app_;
  const Framework& framework_;
  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  std::map<TypeId, std::string> configured_;
  std::set<TypeId> known_;
  std::set<std::pair<TypeId, MethodId>> searched_;
  std::vector<Bridge> bridges_;
};

}  // namespace

std::vector<Bridge> find_bridges(LoadedApp& app, const Framework& framework) {
  return BridgeFinder(app, framework).find();
}

std::vector<program::Root> roots_of(const Frameworks& frameworks) {
  std::vector<program::Root> roots;
  for (const Bridge& bridge : frameworks.bridges | std::views::join) {
    if (bridge.library || !bridge.is_root) continue;
    if (bridge.is_plugin) roots.push_back({pb::Entry::script, bridge.type});
    for (const MethodId entry : bridge.entries)
      roots.push_back({pb::Entry::script, bridge.type, entry});
  }
  return roots;
}

}  // namespace tripod::extract
