#include "extract/loaded_app.h"

#include "extract/flow_facts.h"
#include "extract/frameworks/bridges.h"
#include "flow/gates.h"
#include "listing/listing.h"
#include "program/handovers.h"

namespace tripod::extract {

const std::vector<pb::FileEntry>& LoadedApp::files() {
  return files_ ? *files_ : files_.emplace(package_->files());
}

const program::Program& LoadedApp::program() {
  if (program_) return *program_;
  std::vector<program::DexInput> inputs;
  if (auto code = package_->code()) {
    for (apk::NamedBytes& file : *code)
      inputs.push_back({std::move(file.name), std::move(file.content)});
  } else {
    code_error_ = code.error().message;
  }
  return program_.emplace(std::move(inputs), notes());
}

const program::Hierarchy& LoadedApp::hierarchy() {
  return hierarchy_ ? *hierarchy_ : hierarchy_.emplace(program(), notes());
}

const program::ApiIndex& LoadedApp::apis() { return apis_ ? *apis_ : apis_.emplace(hierarchy()); }

const program::Ownership& LoadedApp::ownership() {
  return ownership_ ? *ownership_ : ownership_.emplace(program(), package_->app());
}

const apk::LayoutFacts& LoadedApp::layouts() {
  return layouts_ ? *layouts_ : layouts_.emplace(package_->layouts());
}

const flow::DecodedStrings& LoadedApp::decoded() {
  return decoded_ ? *decoded_ : decoded_.emplace(flow::DecodedStrings::find(hierarchy(), notes()));
}

flow::Constants& LoadedApp::constants() {
  if (constants_) return *constants_;
  const auto resources = [this](std::uint32_t id) { return package_->string_resource(id); };
  const program::ApiIndex& index = apis();
  const program::Ownership& owners = ownership();
  return constants_.emplace(hierarchy(), index, owners, decoded(), resources, notes());
}

const flow::Reflection& LoadedApp::reflection() {
  return reflection_ ? *reflection_ : reflection_.emplace(flow::find_reflection(constants()));
}

const Frameworks& LoadedApp::frameworks() {
  if (frameworks_) return *frameworks_;
  frameworks_ = std::make_shared<Frameworks>(Frameworks{find_frameworks(*this)});
  for (const Framework& framework : frameworks_->found)
    frameworks_->bridges.push_back(find_bridges(*this, framework));
  return *frameworks_;
}

const program::CallGraph& LoadedApp::call_graph() {
  if (call_graph_) return *call_graph_;
  const std::vector<program::Link>& links = reflection().links;
  const program::LayoutNames names{layouts().click_handlers, layouts().classes};
  entry_points_.emplace(hierarchy(), package_->app(), names, notes(), roots_of(frameworks()));
  return call_graph_.emplace(hierarchy(), *entry_points_, links, notes());
}

const program::Triggers& LoadedApp::triggers() {
  if (triggers_) return *triggers_;
  const program::CallGraph& graph = call_graph();
  const auto classes_of = [this](program::Site site, std::uint32_t slot) {
    const auto call = flow::place_of(constants().bodies(), site);
    flow::Trace trace = constants().trace_from(site.method);
    return call ? constants().classes(trace, *call, slot) : std::nullopt;
  };
  const program::Triggers::Refinements refinements{
      [&](const program::Triggers& rough) { return flow::find_gates(constants(), rough); },
      [&](const program::Triggers& rough) {
        return program::find_handovers(rough, ownership(), classes_of);
      }};
  return triggers_.emplace(graph, ownership(), refinements);
}

const std::vector<pb::Flow>& LoadedApp::leaks() {
  if (leaks_) return *leaks_;
  Citations citations(*this);
  std::vector<pb::Flow> found;
  for (const flow::Flow& flow : find_leaks(*this))
    found.push_back(describe_flow(*this, citations, flow));
  return leaks_.emplace(std::move(found));
}

NativeLibraries* LoadedApp::libraries() {
  if (!libraries_ && native_ != nullptr) libraries_ = native_->libraries_of(*this);
  return libraries_.get();
}

pb::CodeStats LoadedApp::stats() {
  const program::Program& code = program();
  pb::CodeStats stats;
  stats.set_dex_files(code.dex_files().size());
  for (const program::LinkedDex& dex : code.dex_files()) {
    stats.set_classes(stats.classes() + dex.contents.classes.size());
    stats.set_methods(stats.methods() + dex.contents.methods.size());
    stats.set_instructions(stats.instructions() + dex.contents.instructions);
  }
  std::uint32_t edges = 0;
  for (program::MethodId id{0}; id.value < code.method_count(); ++id.value) {
    program::MethodId caller;
    for (const program::Site site : code.sites(id))
      edges += std::exchange(caller, site.method) != site.method ? 1 : 0;
  }
  stats.set_call_edges(edges);
  stats.set_call_sites(code.site_count(dex::Table::kMethod));
  stats.set_field_accesses(code.site_count(dex::Table::kField));
  stats.set_string_uses(code.site_count(dex::Table::kString));
  return stats;
}

pb::MethodCode LoadedApp::list(program::MethodId method) {
  const flow::DecodedStrings& strings = decoded();
  return listing::list_method(program(), method, [&](program::MethodId in, std::uint32_t offset) {
    const flow::DecodedString* found = strings.at(in, offset);
    return found == nullptr ? std::nullopt : std::optional<std::string_view>(found->text);
  });
}

}  // namespace tripod::extract
