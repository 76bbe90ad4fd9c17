#include "agents/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/native_sample.h"
#include "base/text.h"

namespace tripod::agents {
namespace {

constexpr int kMaxRoutes = 2;
constexpr int kMaxSteps = 6;
constexpr int kMaxUses = 12;
constexpr std::size_t kNamesPerLine = 12;
constexpr std::size_t kMaxValueBytes = 160;
constexpr std::size_t kMaxLineBytes = 240;

template <class Names>
void add_short_names(const Names& names, std::vector<std::string_view>& out) {
  for (const std::string& name : names) out.push_back(last_part(name));
}

bool on_one_line(const pb::CodePoint& a, const pb::CodePoint& b) {
  return a.method() == b.method() && !a.code().empty() && a.code() == b.code();
}

// The two ends of a long path say the most.
template <class Points>
void describe_path(std::string_view prefix, const Points& points, llm::Fence& fence) {
  const auto size = std::ssize(points);
  for (int i = 0; i < size; ++i) {
    if (i < kMaxSteps / 2 || i >= size - kMaxSteps / 2) {
      describe(prefix, points[i], fence);
    } else if (i == kMaxSteps / 2) {
      fence.line("{}... {} more", prefix, size - kMaxSteps);
    }
  }
}

std::string_view occasion_of(const pb::Route& route) {
  if (route.user_action()) return "after a user action";
  switch (route.entry().kind()) {
    case pb::Entry::activity:
      return std::ranges::count(route.entry().actions(), "android.intent.action.MAIN") > 0
                 ? "once the user opens the app, with no further tap seen"
                 : "once that screen is open, with no further tap seen";
    case pb::Entry::application:
      return "whenever the app's process starts";
    case pb::Entry::main:
    case pb::Entry::test:
      return "when it is run";
    case pb::Entry::initializer:
      return "when it is loaded";
    case pb::Entry::callback:
    case pb::Entry::library_export:
      return "whose caller is not known";
    default:
      return "with no user action seen";
  }
}

void describe_component(const pb::Component& component, llm::Fence& fence) {
  std::vector<std::string_view> traits;
  if (component.exported()) traits.emplace_back("exported");
  if (!component.enabled()) traits.emplace_back("disabled");
  if (!component.permission().empty()) traits.push_back(last_part(component.permission()));
  for (const pb::IntentFilter& filter : component.filters()) {
    add_short_names(filter.actions(), traits);
    add_short_names(filter.categories(), traits);
  }
  fence.line("{} {} {}", pb::Component::Kind_Name(component.kind()),
             shorten(last_part(component.name()), kMaxValueBytes), fmt::join(traits, " "));
}

}  // namespace

std::string section(std::string_view heading, const llm::Fence& fence) {
  const std::string text = fence.text();
  return text.empty() ? text : fmt::format("\n{}:\n{}", heading, text);
}

std::string describe(const pb::TechniqueEntry& technique) {
  const bool needs_flow = technique.minimum() == pb::Evidence::flows;
  return fmt::format("{} {}: {}{}\n", technique.id(), technique.name(), technique.summary(),
                     needs_flow ? " Needs a computed flow." : "");
}

std::string trigger_of(const pb::Route& route) {
  const pb::Entry& entry = route.entry();
  std::vector<std::string_view> actions;
  add_short_names(entry.actions(), actions);
  return fmt::format("{}{}{}{}, {}", entry.exported() ? "exported " : "",
                     pb::Entry::Kind_Name(entry.kind()), actions.empty() ? "" : " of ",
                     shorten(fmt::to_string(fmt::join(actions, " ")), kMaxValueBytes),
                     occasion_of(route));
}

std::string direction_of(const pb::Flow& flow) {
  return fmt::format("{} {} {}", flow.from(),
                     flow.implicit() ? "decides whether to run" : "flows to", flow.to());
}

void describe(std::string_view prefix, const pb::CodePoint& point, llm::Fence& fence) {
  fence.line("{}{} {}: {}", prefix, point.method(), point.offset(),
             shorten(point.code().empty() ? point.api() : point.code(), kMaxLineBytes));
}

void describe(const pb::Route& route, llm::Fence& fence) {
  fence.line("  reached from {} ({})", route.entry().method(), trigger_of(route));
  describe_path("    via ", route.path(), fence);
}

void describe(const pb::Flow& flow, llm::Fence& fence) {
  fence.line("{}", direction_of(flow));
  describe("  source ", flow.source(), fence);
  std::vector<pb::CodePoint> steps;
  for (const pb::CodePoint& step : flow.steps()) {
    const pb::CodePoint& before = steps.empty() ? flow.source() : steps.back();
    if (!on_one_line(step, before) && !on_one_line(step, flow.sink())) steps.push_back(step);
  }
  describe_path("  step ", steps, fence);
  describe("  sink ", flow.sink(), fence);
  if (!flow.routes().empty()) fence.line("  trigger: {}", trigger_of(flow.routes(0)));
}

void describe(const pb::MethodFacts& facts, llm::Fence& fence) {
  fence.line("method {}{}", facts.method(), facts.library() ? " (looks like a library's)" : "");
  // One line of code may make several of the calls.
  std::vector<std::pair<const pb::CodePoint*, std::string>> lines;
  for (const pb::Call& call : facts.calls() | std::views::take(kMaxUses)) {
    std::string use = call.capability();
    for (const pb::Argument& argument : call.arguments()) {
      use += fmt::format(", argument {} is {}", argument.position(),
                         shorten(argument.value(), kMaxValueBytes));
    }
    const auto same = std::ranges::find_if(
        lines, [&call](const auto& line) { return line.first->offset() == call.at().offset(); });
    if (same == lines.end()) {
      lines.emplace_back(&call.at(), std::move(use));
    } else if (!same->second.ends_with(use)) {
      same->second += "; " + use;
    }
  }
  for (const auto& [at, uses] : lines) {
    fence.line("  {}: {} ({})", at->offset(),
               shorten(at->code().empty() ? at->api() : at->code(), kMaxLineBytes), uses);
  }
  for (const pb::StringUse& use : facts.strings() | std::views::take(kMaxUses)) {
    fence.line("  {}: \"{}\" ({})", use.at().offset(), shorten(use.value(), kMaxValueBytes),
               use.capability());
  }
  for (const pb::Route& route : facts.routes() | std::views::take(kMaxRoutes))
    describe(route, fence);
  if (facts.routes().empty()) fence.line("  no route from an entry point was found");
}

std::string describe_fact(const pb::Evidence& cited) {
  // These name the sample, and a copy of it would differ.
  if (cited.manifest().starts_with("package ")) return "the app's package name and label";
  if (cited.code().find(" signer ") != std::string::npos) return "the app's signer";
  return shorten(fmt::format("{}{} {}", cited.manifest(), cited.file(), cited.code()),
                 kMaxLineBytes);
}

void describe(const pb::Binary& binary, llm::Fence& fence) {
  fence.line("not an app, but a native {}: {} {} {}", binary.kind(),
             pb::Sample::Format_Name(binary.format()), binary.machine(),
             fmt::join(binary.traits(), " "));
  for (const std::string& sign : binary.packing()) fence.line("packed: {}", sign);
  fence.line("needs {}", shorten(fmt::to_string(fmt::join(binary.libraries(), " ")), 300));
  std::string line;
  for (int i = 1; const pb::Binary::Import& import : binary.imports()) {
    line += ' ' + shorten(import.name(), 60);
    if (i % kNamesPerLine == 0 || i == binary.imports_size())
      fence.line("imports{}", std::exchange(line, {}));
    ++i;
  }
}

void describe(const pb::App& app, llm::Fence& fence) {
  if (app.package().empty()) return;
  fence.line("target SDK {}", app.target_sdk());
  // Android's own come first, so that a flood of made-up ones cannot push them out.
  std::vector<std::string> names(app.permissions().begin(), app.permissions().end());
  std::ranges::sort(names, {}, [](std::string_view name) {
    return std::pair(!name.starts_with("android.permission."), last_part(name));
  });
  std::vector<std::string_view> permissions;
  add_short_names(names, permissions);
  for (std::size_t i = 0; i < permissions.size(); i += kNamesPerLine) {
    const std::size_t count = std::min(kNamesPerLine, permissions.size() - i);
    fence.line("permissions {}", fmt::join(std::span(permissions).subspan(i, count), " "));
  }
  // Activities are many and say little.
  for (const bool activities : {false, true}) {
    for (const pb::Component& component : app.components()) {
      const bool is_activity = component.kind() == pb::Component::activity;
      if (is_activity == activities) describe_component(component, fence);
    }
  }
}

void describe_sample(const pb::Bundle& bundle, llm::Fence& fence) {
  describe(bundle.app(), fence);
  if (!is_native(bundle.sample())) return;
  for (const pb::Binary& binary : bundle.binaries()) describe(binary, fence);
}

}  // namespace tripod::agents
