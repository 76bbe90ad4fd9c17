#include "extract/bundle.h"

#include <algorithm>

#include "dex/integrity.h"
#include "extract/addressed_text.h"
#include "extract/fingerprint.h"
#include "extract/flow_facts.h"
#include "extract/frameworks/frameworks.h"
#include "extract/indicator_facts.h"
#include "extract/method_facts.h"
#include "program/routes.h"

namespace tripod::extract {
namespace {

using program::MethodId;

constexpr std::size_t kMaxFiles = 5000;
constexpr std::size_t kOwnRoutes = 6;
constexpr std::size_t kLibraryRoutes = 1;

bool holds_code(const pb::FileEntry& file) {
  return file.type() == "dex" || file.type() == "zip" || file.type() == "elf";
}

void add_files(LoadedApp& app, pb::Bundle& bundle) {
  std::vector<pb::FileEntry> files = app.files();
  std::vector<std::string_view> natives;
  for (const pb::FileEntry& file : files) {
    if (file.type() == "elf") natives.emplace_back(file.name());
  }
  if (!natives.empty() && app.libraries() == nullptr) {
    const std::string others =
        natives.size() > 1 ? fmt::format(" and {} more", natives.size() - 1) : "";
    const bool is_native_app =
        std::ranges::count(bundle.app().components(), "android.app.NativeActivity",
                           &pb::Component::name) > 0;
    (app.notes().*(is_native_app ? &Notes::major_gap : &Notes::gap))(
        "native-code", std::string(natives[0]) + others, "native code was not read");
  }
  if (files.size() > kMaxFiles) {
    std::ranges::stable_partition(files, holds_code);
    app.notes().gap("limit", "the list of files",
                    fmt::format("{} of {} are listed", kMaxFiles, files.size()));
    files.resize(kMaxFiles);
  }
  for (pb::FileEntry& file : files) *bundle.add_files() = std::move(file);
}

// A broken method may hide the main logic only if something can run it.
void weigh_broken_methods(LoadedApp& app) {
  const std::vector<pb::Gap> gaps = app.notes().gaps();
  if (std::ranges::count(gaps, "broken-method", &pb::Gap::kind) == 0) return;
  const program::Program& program = app.program();
  for (const program::Class& defined : program.classes()) {
    for (const dex::DefinedMethod& method : defined.methods) {
      const MethodId id{method.index};
      if (!app.call_graph().is_rooted(id) || app.ownership().is_library(id)) continue;
      const bool is_read = program.body(id) ? app.constants().bodies().of(id) != nullptr
                                            : program.problem(id).empty();
      if (is_read) continue;
      app.notes().major_gap("unreadable-logic", program.method_name(id),
                            "it is reachable, and its code cannot be read");
    }
  }
}

void add_code_facts(LoadedApp& app, pb::Bundle& bundle) {
  Citations citations(app);
  const std::vector<CatalogueUse> uses = find_catalogue_uses(app);
  std::vector<MethodId> wanted;
  std::vector<google::protobuf::RepeatedPtrField<pb::Route>*> destinations;
  for (const auto run : choose_methods(app, uses)) {
    pb::MethodFacts facts = describe_method(app, citations, run);
    if (facts.calls().empty() && facts.strings().empty()) continue;
    wanted.push_back(run[0].method);
    destinations.push_back((*bundle.add_methods() = std::move(facts)).mutable_routes());
  }
  const std::vector<flow::Flow> flows = find_flows(app, uses);
  for (const flow::Flow& flow : flows) {
    wanted.push_back(flow.source.method);
    destinations.push_back(
        (*bundle.add_flows() = describe_flow(app, citations, flow)).mutable_routes());
  }
  add_indicators(app, citations, bundle);
  add_framework_facts(app, uses, bundle);
  auto routes = program::find_routes(app.triggers(), wanted, [&](MethodId method) {
    return app.ownership().is_library(method) ? kLibraryRoutes : kOwnRoutes;
  });
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (pb::Route& route : routes[i]) *destinations[i]->Add() = std::move(route);
  }
  for (int i = 0; i < bundle.flows_size(); ++i) {
    if (!flows[i].needs_user) continue;
    for (pb::Route& route : *bundle.mutable_flows(i)->mutable_routes()) route.set_user_action(true);
  }
  sort_methods(bundle);
}

}  // namespace

void sort_methods(pb::Bundle& bundle) {
  auto& methods = *bundle.mutable_methods();
  std::stable_sort(
      methods.pointer_begin(), methods.pointer_end(),
      [](const auto* one, const auto* other) { return one->method() < other->method(); });
}

pb::Bundle build_bundle(LoadedApp& app) {
  pb::Bundle bundle;
  *bundle.mutable_app() = app.package().app();
  for (pb::Signer& signer : app.package().signers()) *bundle.add_signers() = std::move(signer);
  add_files(app, bundle);
  *bundle.mutable_code() = app.stats();
  for (const program::LinkedDex& dex : app.program().dex_files())
    dex::check_integrity(dex.file, app.notes());
  bundle.set_entry_points(program::count_entry_points(app.call_graph()));
  bundle.set_reachable_methods(app.call_graph().reachable_count());
  add_code_facts(app, bundle);
  if (NativeLibraries* libraries = app.libraries()) libraries->add_facts(bundle);
  weigh_broken_methods(app);
  note_addressed_text(app);
  bundle.set_fingerprint(fingerprint(app.hierarchy(), app.ownership(), bundle.app()));
  return bundle;
}

}  // namespace tripod::extract
