#include "program/entry_points.h"

#include <algorithm>

#include "base/launcher.h"
#include "program/platform.h"

namespace tripod::program {
namespace {

pb::Entry::Kind entry_kind(pb::Component::Kind kind) {
  switch (kind) {
    case pb::Component::service:
      return pb::Entry::service;
    case pb::Component::receiver:
      return pb::Entry::receiver;
    case pb::Component::provider:
      return pb::Entry::provider;
    case pb::Component::instrumentation:
      return pb::Entry::test;
    default:
      return pb::Entry::activity;
  }
}

template <class Names>
std::vector<StringId> sorted_ids(const Program& program, const Names& names) {
  std::vector<StringId> ids;
  for (const std::string& name : names) {
    if (const StringId id = program.find_string(name)) ids.push_back(id);
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

bool Root::is_internal() const {
  // The system starts a provider with its process, and binds what a BIND_ permission guards.
  return component != nullptr && kind != pb::Entry::provider && kind != pb::Entry::test &&
         !component->exported() && component->filters().empty() &&
         (component->permission().empty() ||
          component->permission() == "android.permission.BIND_JOB_SERVICE");
}

EntryPoints::EntryPoints(const Hierarchy& hierarchy, const pb::App& app, const LayoutNames& layouts,
                         Notes& notes, std::span<const Root> for_scripts)
    : hierarchy_(hierarchy),
      program_(hierarchy.program()),
      user_callbacks_(sorted_ids(program_, framework().user_callbacks())),
      click_handlers_(sorted_ids(program_, layouts.click_handlers)) {
  const auto add_class = [&](pb::Entry::Kind kind, const std::string& name) {
    const TypeId type = hierarchy.find_java(name);
    if (program_.find_class(type) != nullptr) roots_.push_back({kind, type});
  };
  add_components(app, notes);
  for (const std::string& name :
       {app.application_class(), app.component_factory(), app.backup_agent()}) {
    add_class(pb::Entry::application, name);
  }
  // Start-up libraries and plug-in hosts name the classes to load in meta-data.
  const auto add_named = [&](const auto& meta_data) {
    for (const pb::MetaData& item : meta_data) {
      add_class(pb::Entry::application, item.name());
      add_class(pb::Entry::application, item.value());
    }
  };
  add_named(app.meta_data());
  for (const pb::Component& component : app.components()) {
    if (entry_kind(component.kind()) != pb::Entry::activity) add_named(component.meta_data());
  }
  for (const std::string& name : layouts.classes) add_class(pb::Entry::activity, name);
  add_mains();
  if (app.package().empty() || (app.components().empty() && roots_.empty())) add_public_code();
  roots_.insert(roots_.end(), for_scripts.begin(), for_scripts.end());
  read_annotations(app.package().empty() ||
                   std::ranges::count(app.components(), pb::Component::instrumentation,
                                      &pb::Component::kind) > 0);
}

void EntryPoints::add_components(const pb::App& app, Notes& notes) {
  const bool can_enable = program_.find_string("setComponentEnabledSetting") ||
                          program_.find_string("setComponentEnabledSettings");
  std::vector<const pb::Component*> missing;
  bool any_launcher = false;
  for (const pb::Component& component : app.components()) {
    if (!component.enabled() && !can_enable) continue;
    const bool is_alias = component.kind() == pb::Component::activity_alias;
    const std::string& name = is_alias ? component.target() : component.name();
    const TypeId type = hierarchy_.find_java(name);
    if (program_.find_class(type) != nullptr) {
      roots_.push_back({entry_kind(component.kind()), type, {}, &component});
      any_launcher |= is_launcher(component);
    } else if (!name.starts_with("android.")) {
      missing.push_back(&component);
    }
  }
  // Shrinkers leave the odd stale entry behind. A packer leaves little else.
  const bool mostly_missing = missing.size() > roots_.size();
  for (const pb::Component* component : missing) {
    const bool major = mostly_missing || (is_launcher(*component) && !any_launcher);
    (notes.*(major ? &Notes::major_gap : &Notes::gap))(
        "missing-component", component->name(),
        "the manifest declares it, and no DEX file defines it");
  }
}

void EntryPoints::add_mains() {
  for (const MethodId id : hierarchy_.methods_named(program_.find_string("main"))) {
    const dex::DefinedMethod* defined = program_.definition(id);
    if (defined != nullptr && (defined->access & dex::kStatic) != 0 &&
        program_.proto_name(program_.method(id).proto) == "([Ljava/lang/String;)V") {
      roots_.push_back({pb::Entry::main, program_.method(id).owner, id});
    }
  }
}

// Code with no components is loaded by an app, which may call all that it can name.
void EntryPoints::add_public_code() {
  const std::array bases = {
      std::pair(pb::Entry::activity, hierarchy_.find("Landroid/app/Activity;")),
      std::pair(pb::Entry::service, hierarchy_.find("Landroid/app/Service;")),
      std::pair(pb::Entry::receiver, hierarchy_.find("Landroid/content/BroadcastReceiver;"))};
  for (const Class& defined : program_.classes()) {
    if (std::ranges::count(program_.sites(defined.type), dex::Op::kNewInstance, &Site::op) == 0 &&
        (defined.access & dex::kAbstract) == 0) {
      const auto* base = std::ranges::find_if(
          bases, [&](const auto& known) { return hierarchy_.is_a(defined.type, known.second); });
      roots_.push_back({base == bases.end() ? pb::Entry::callback : base->first, defined.type});
    }
    for (const dex::DefinedMethod& method : defined.methods) {
      const MethodId id{method.index};
      const bool is_uncalled = (method.access & dex::kPublic) != 0 && method.code_offset != 0 &&
                               program_.sites(id).empty();
      const auto overrides = [&](TypeId ancestor) {
        return static_cast<bool>(
            program_.find_method({ancestor, program_.method(id).name, program_.method(id).proto}));
      };
      if (is_uncalled && !hierarchy_.platform_declares(defined.type, program_.method(id).name) &&
          std::ranges::none_of(hierarchy_.supertypes(defined.type).subspan(1), overrides)) {
        roots_.push_back({pb::Entry::callback, defined.type, id});
      }
    }
  }
}

void EntryPoints::read_annotations(bool runs_tests) {
  enum class Meaning : std::uint8_t { kNone, kCallback, kTest };
  std::vector<Meaning> meanings(program_.type_count());
  for (TypeId type{0}; type.value < program_.type_count(); ++type.value) {
    const std::string_view name = program_.descriptor(type);
    for (const std::string& end : framework().callback_annotations()) {
      if (name.ends_with(end)) meanings[type.value] = Meaning::kCallback;
    }
    for (const std::string& start : framework().test_annotations()) {
      if (runs_tests && name.starts_with(start)) meanings[type.value] = Meaning::kTest;
    }
  }
  const TypeId bridge = hierarchy_.find("Landroid/webkit/JavascriptInterface;");
  const TypeId test_case = runs_tests ? hierarchy_.find("Ljunit/framework/TestCase;") : TypeId();
  for (const Class& defined : program_.classes()) {
    const std::size_t roots_before = roots_.size();
    for (const auto& [method, type] : program_.annotations(defined)) {
      if (meanings[type.value] == Meaning::kCallback) annotated_callbacks_.push_back(method);
      if (type == bridge) bridges_.push_back(method);
      if (meanings[type.value] == Meaning::kTest)
        roots_.push_back({pb::Entry::test, defined.type, method});
    }
    const bool is_test_case =
        hierarchy_.is_a(defined.type, test_case) ||
        (runs_tests && defined.superclass && hierarchy_.is_platform(defined.superclass) &&
         hierarchy_.descriptor(defined.superclass).find("TestCase") != std::string::npos);
    for (const dex::DefinedMethod& method :
         is_test_case ? defined.methods : defined.methods.first(0)) {
      if (program_.text(program_.method({method.index}).name).starts_with("test")) {
        roots_.push_back({pb::Entry::test, defined.type, {method.index}});
      }
    }
    if (roots_.size() > roots_before) roots_.push_back({pb::Entry::test, defined.type});
  }
  std::ranges::sort(annotated_callbacks_);
  std::ranges::sort(bridges_);
}

bool EntryPoints::is_click_handler(MethodId method) const {
  const Method& named = program_.method(method);
  return std::ranges::binary_search(click_handlers_, named.name) &&
         program_.proto_name(named.proto).starts_with("(Landroid/view/");
}

std::vector<MethodId> EntryPoints::callbacks(TypeId type) const {
  std::vector<MethodId> found = hierarchy_.platform_overrides(type);
  if (click_handlers_.empty() && annotated_callbacks_.empty()) return found;
  const bool hosts_layouts = hierarchy_.is_a(type, hierarchy_.find("Landroid/content/Context;"));
  for (const TypeId ancestor : hierarchy_.supertypes(type)) {
    const Class* defined = program_.find_class(ancestor);
    if (defined == nullptr) continue;
    for (const dex::DefinedMethod& method : defined->methods) {
      const MethodId id{method.index};
      if ((hosts_layouts && is_click_handler(id)) ||
          std::ranges::binary_search(annotated_callbacks_, id)) {
        found.push_back(id);
      }
    }
  }
  return found;
}

bool EntryPoints::needs_user(MethodId callback) const {
  const StringId name = program_.method(callback).name;
  // A name in a layout must not make a life-cycle method look like the user's doing.
  return std::ranges::binary_search(user_callbacks_, name) ||
         (is_click_handler(callback) &&
          !hierarchy_.platform_declares(program_.method(callback).owner, name));
}

}  // namespace tripod::program
