#include "extract/frameworks/pages.h"

#include <algorithm>

#include "base/class_names.h"
#include "extract/loaded_app.h"

namespace tripod::extract {
namespace {

constexpr std::size_t kMostActivities = 3;
constexpr std::uint64_t kLeastScriptBytes = 16 << 10;

std::vector<program::MethodId> own_loaders(LoadedApp& app) {
  std::vector<program::MethodId> loaders;
  for (const char* name :
       {"Landroid/webkit/WebView;->loadUrl", "Landroid/webkit/WebView;->loadData*"}) {
    for (const program::MethodId api : app.apis().methods(name)) {
      for (const program::Site site : app.program().sites(api)) {
        if (!app.ownership().is_library(site.method)) loaders.push_back(site.method);
      }
    }
  }
  return loaders;
}

}  // namespace

std::optional<pb::AppFramework::Sign> page_loader(LoadedApp& app) {
  const std::vector<program::MethodId> loaders = own_loaders(app);
  if (loaders.empty()) return std::nullopt;
  return sign(app.program().method_name(loaders[0]), "loads a page into a web view");
}

bool is_shell_for(LoadedApp& app, const Framework& pages) {
  std::uint64_t script_bytes = 0;
  for (const ScriptFile& file : pages.scripts) script_bytes += file.script->code_size();
  if (script_bytes < kLeastScriptBytes) return false;
  const program::Program& program = app.program();
  std::vector<std::string_view> activities;
  for (const pb::Component& component : app.package().app().components()) {
    const program::TypeId type = app.hierarchy().find_java(component.name());
    if (component.kind() == pb::Component::activity && program.find_class(type) != nullptr &&
        !app.ownership().is_library(type))
      activities.push_back(outer_class(program.descriptor(type)));
  }
  const auto is_in_activity = [&](program::MethodId loader) {
    return std::ranges::count(activities,
                              outer_class(program.descriptor(program.method(loader).owner))) > 0;
  };
  return activities.size() <= kMostActivities &&
         std::ranges::any_of(own_loaders(app), is_in_activity);
}

}  // namespace tripod::extract
