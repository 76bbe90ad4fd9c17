#include <fmt/format.h>

#include <algorithm>

#include "render/framework_tables.h"
#include "render/terminal.h"
#include "render/words.h"

namespace tripod::render {
namespace {

// A method can nest as deep as it is long, and its text would then grow with the square.
constexpr std::size_t kMaxDepth = 40;
constexpr std::size_t kHexRow = 16;

void put_list(Page& page, std::string_view title, const List<std::string>& items) {
  if (!items.empty()) page.section(title);
  for (const std::string& item : items) page.tab(2).put(item).end();
}

void put_meta_data(Page& page, std::size_t indent, const List<pb::MetaData>& entries) {
  for (const pb::MetaData& entry : entries) {
    page.field(indent, "meta-data", join({entry.name(), entry.value()}, " = "));
    page.field(indent, "", entry.xml());
  }
}

void put_component(Page& page, const pb::Component& component) {
  const std::string traits =
      join({component.exported() ? "exported" : "", component.enabled() ? "" : "disabled",
            around("split ", component.split())});
  page.label(2, pb::Component::Kind_Name(component.kind())).put(component.name(), Ink::kCyan);
  page.put(around("  (", traits, ")")).end();
  page.field(4, "permission", component.permission());
  page.field(4, "process", component.process());
  page.field(4, "target", component.target());
  page.field(4, "authorities", join(component.authorities()));
  for (const pb::IntentFilter& filter : component.filters()) {
    page.field(
        4, "filter",
        join({join(filter.actions()), around("category ", join(filter.categories())),
              around("scheme ", join(filter.schemes())), around("host ", join(filter.hosts())),
              around("type ", join(filter.mime_types())),
              filter.priority() == 0 ? "" : fmt::format("priority {}", filter.priority())},
             "; "));
  }
  put_meta_data(page, 4, component.meta_data());
}

void put_manifest(Page& page, const pb::App& app) {
  if (app.package().empty() && app.components().empty()) return page.put("No manifest.").end();
  page.field(0, "Package", app.package());
  page.field(0, "Label", app.label());
  page.field(0, "Version", fmt::format("{} (code {})", app.version_name(), app.version_code()));
  page.field(0, "SDK", fmt::format("min {}, target {}", app.min_sdk(), app.target_sdk()));
  page.field(0, "Application", app.application_class());
  page.field(0, "Factory", app.component_factory());
  page.field(0, "Backup", app.backup_agent());
  page.field(0, "Shared user", app.shared_user_id());
  page.field(0, "Debuggable", app.debuggable() ? "yes" : "");
  page.field(0, "Splits", join(app.splits()));
  put_meta_data(page, 0, app.meta_data());
  put_list(page, "Permissions", app.permissions());
  put_list(page, "Permissions that it defines", app.defined_permissions());
  put_list(page, "Features", app.features());
  if (!app.components().empty()) page.section("Components");
  for (const pb::Component& component : app.components()) put_component(page, component);
  if (!app.shadowed_elements().empty()) page.section("Passed over by Android");
  for (const pb::ShadowedElement& element : app.shadowed_elements()) {
    page.field(2, element.element(), join({element.name(), element.reason()}, ": "));
  }
}

void put_binary(Page& page, const pb::Binary& binary) {
  if (!binary.file().empty()) page.put(binary.file(), Ink::kCyan).end();
  page.field(0, "Format", describe(binary));
  page.field(0, "Entry", binary.entry());
  page.field(0, "Loader", binary.interpreter());
  page.field(0, "Needs", join(binary.libraries()));
  page.field(0, "Holds", contents(binary));
  page.field(0, "Overlay", binary.overlay_size() == 0 ? "" : file_size(binary.overlay_size()));
  for (const std::string& sign : binary.packing()) page.field(0, "Packed", sign);
  if (!binary.sections().empty()) page.section("Sections (address, size, access, entropy)");
  for (const pb::Binary::Section& section : binary.sections()) {
    page.put(fmt::format("  {:>12} {:>10}  {:<3} {:4.1f}  ", section.address(), section.size(),
                         section.access(), section.entropy()),
             Ink::kDim);
    page.put(section.name()).end();
  }
  if (!binary.jni().empty()) page.section("JNI");
  for (const pb::Binary::JniBinding& binding : binary.jni()) {
    page.tab(2).put(binding.method(), Ink::kCyan).end();
    page.field(4, binding.registered() ? "registered" : "exported", binding.function());
  }
  if (!binary.imports().empty()) page.section("Imports");
  for (const pb::Binary::Import& import : binary.imports())
    page.tab(2).put(import.name()).put(around("  (", import.library(), ")"), Ink::kDim).end();
  if (!binary.exports().empty()) page.section("Exports");
  for (const pb::Binary::Export& symbol : binary.exports())
    page.put(fmt::format("  {:>12}  ", symbol.address()), Ink::kDim).put(symbol.name()).end();
  page.end();
}

void put_stats(Page& page, const pb::CodeStats& stats) {
  const auto row = [&](std::string_view name, std::uint32_t number) {
    page.put(fmt::format("{:<16}{:>10}", name, number)).end();
  };
  row("DEX files", stats.dex_files());
  row("Classes", stats.classes());
  row("Methods", stats.methods());
  row("Instructions", stats.instructions());
  row("Call edges", stats.call_edges());
  row("Call sites", stats.call_sites());
  row("Field accesses", stats.field_accesses());
  row("String uses", stats.string_uses());
}

void put_method(Page& page, const pb::MethodCode& method) {
  page.put(method.method(), Ink::kCyan).end();
  if (!method.declaration().empty()) page.put(method.declaration(), Ink::kBold).end();
  for (const pb::CodeLine& line : method.lines()) {
    page.tab(2).position(position(line));
    const std::size_t depth = std::min<std::size_t>(line.depth(), kMaxDepth);
    if (depth > 0) page.tab(page.column() + 2 * depth);
    page.put(line.text()).end();
  }
  page.field(2, "Not read", method.problem());
  page.end();
}

void put_class(Page& page, const pb::ClassInfo& info) {
  page.put(info.name(), Ink::kCyan).end();
  page.field(2, "extends", info.superclass());
  page.field(2, "implements", join(info.interfaces()));
  page.field(2, "file", info.file());
  for (const std::string& field : info.fields()) page.label(2, "field").put(field).end();
  for (const std::string& method : info.methods()) page.label(2, "method").put(method).end();
  page.end();
}

void put_string(Page& page, const pb::StringInfo& info) {
  page.put("\"").put(info.value()).put("\"").end();
  for (const pb::CodePoint& use : info.uses()) {
    page.tab(2).position(position(use)).put(use.method(), Ink::kCyan).end();
  }
  const auto listed = static_cast<std::uint32_t>(info.uses_size());
  if (listed == 0 || info.use_count() <= listed) return;
  page.tab(2).put("and " + count(info.use_count() - listed, "more use"), Ink::kDim).end();
}

void put_file(Page& page, const pb::FileEntry& file) {
  page.put(fmt::format("{:>11}  {:<8} ", file.size(), file.type()), Ink::kDim).put(file.name());
  if (file.view() != pb::device) page.put(around("  (", pb::View_Name(file.view()), ")"));
  page.end();
}

void put_content(Page& page, std::uint64_t start, std::string_view content) {
  for (std::size_t at = 0; at < content.size(); at += kHexRow) {
    std::string digits;
    std::string letters;
    for (const unsigned char byte : content.substr(at, kHexRow)) {
      digits += fmt::format("{:02x} ", byte);
      letters += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '.';
    }
    page.put(fmt::format("{:08x}  ", start + at), Ink::kDim);
    page.put(fmt::format("{:<{}} {}", digits, 3 * kHexRow, letters)).end();
  }
}

void put_leak(Page& page, const pb::Flow& leak) {
  page.put(fmt::format("{} -> {}", leak.from(), leak.to()), Ink::kBold);
  const std::string remarks =
      join({leak.library() ? "library code" : "",
            leak.implicit() ? "the data only decides whether it runs" : ""});
  page.put(around("  (", remarks, ")")).end();
  if (!leak.routes().empty()) put_route(page, 2, leak.routes(0));
  page.field(2, "Source", leak.source().api());
  page.field(2, "Sink", leak.sink().api());
  std::vector<const pb::CodePoint*> points = {&leak.source()};
  points.insert(points.end(), leak.steps().pointer_begin(), leak.steps().pointer_end());
  points.push_back(&leak.sink());
  put_flow(page.label(2, "Flow"), std::move(points));
  page.end();
}

}  // namespace

std::string terminal(const pb::Query& query, const pb::Answer& answer, const Style& style) {
  Page page(style, Page::Urls::kAsTheyAre);
  page.field(0, "Error", answer.error());
  for (const pb::Binary& binary : answer.binaries()) put_binary(page, binary);
  put_frameworks(page, answer.frameworks(), true);
  if (query.kind() == pb::Query::manifest && answer.error().empty() && answer.binaries().empty()) {
    put_manifest(page, answer.app());
    put_signers(page, answer.signers());
  }
  if (query.kind() == pb::Query::index && answer.error().empty()) put_stats(page, answer.stats());
  for (const pb::MethodCode& method : answer.methods()) put_method(page, method);
  for (const pb::ClassInfo& info : answer.classes()) put_class(page, info);
  put_points(page, {answer.points().data(), static_cast<std::size_t>(answer.points_size())});
  for (const std::string& name : answer.names()) page.put(name, Ink::kCyan).end();
  for (const pb::StringInfo& info : answer.strings()) put_string(page, info);
  for (const pb::FileEntry& file : answer.files()) put_file(page, file);
  put_content(page, query.start(), answer.content());
  for (const pb::Flow& leak : answer.leaks()) put_leak(page, leak);
  put_anomalies(page, answer.anomalies());
  if (!answer.gaps().empty()) page.section("Not read");
  for (const pb::Gap& gap : answer.gaps()) put_gap(page, gap);
  return page.take();
}

}  // namespace tripod::render
