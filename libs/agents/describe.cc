#include "agents/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/text.h"

namespace tripod::agents {
namespace {

constexpr int kMaxRoutes = 2;
constexpr int kMaxSteps = 6;
constexpr int kMaxUses = 12;
constexpr std::size_t kNamesPerLine = 12;
constexpr std::size_t kMaxValueBytes = 160;

std::string_view without_platform_prefix(std::string_view name) {
  for (const std::string_view prefix :
       {"android.permission.", "android.intent.action.", "android.intent.category."}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

template <class Names>
void add_short_names(const Names& names, std::vector<std::string_view>& out) {
  for (const std::string& name : names) out.push_back(without_platform_prefix(name));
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

void describe_component(const pb::Component& component, llm::Fence& fence) {
  std::vector<std::string_view> traits;
  if (component.exported()) traits.emplace_back("exported");
  if (!component.enabled()) traits.emplace_back("disabled");
  if (!component.permission().empty())
    traits.push_back(without_platform_prefix(component.permission()));
  for (const pb::IntentFilter& filter : component.filters()) {
    add_short_names(filter.actions(), traits);
    add_short_names(filter.categories(), traits);
  }
  fence.line("{} {} {}", pb::Component::Kind_Name(component.kind()),
             shorten(component.name(), kMaxValueBytes), fmt::join(traits, " "));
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
                     route.user_action() ? "after a user action" : "with no user action seen");
}

std::string direction_of(const pb::Flow& flow) {
  return fmt::format("{} {} {}", flow.from(),
                     flow.implicit() ? "decides whether to run" : "flows to", flow.to());
}

void describe(std::string_view prefix, const pb::CodePoint& point, llm::Fence& fence) {
  fence.line("{}{} {}: {}", prefix, point.method(), point.offset(),
             point.code().empty() ? point.api() : point.code());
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
  for (const pb::Call& call : facts.calls() | std::views::take(kMaxUses)) {
    std::string arguments;
    for (const pb::Argument& argument : call.arguments()) {
      arguments += fmt::format(", argument {} is {}", argument.position(),
                               shorten(argument.value(), kMaxValueBytes));
    }
    fence.line("  {}: {} ({}{})", call.at().offset(),
               call.at().code().empty() ? call.at().api() : call.at().code(), call.capability(),
               arguments);
  }
  for (const pb::StringUse& use : facts.strings() | std::views::take(kMaxUses)) {
    fence.line("  {}: \"{}\" ({})", use.at().offset(), shorten(use.value(), kMaxValueBytes),
               use.capability());
  }
  for (const pb::Route& route : facts.routes() | std::views::take(kMaxRoutes))
    describe(route, fence);
  if (facts.routes().empty()) fence.line("  no route from an entry point was found");
}

void describe(const pb::App& app, llm::Fence& fence) {
  if (app.package().empty()) return;
  fence.line("package {}, target SDK {}, label {}", shorten(app.package(), kMaxValueBytes),
             app.target_sdk(), shorten(app.label(), kMaxValueBytes));
  // Android's own come first, so that a flood of made-up ones cannot push them out.
  std::vector<std::string_view> permissions;
  add_short_names(app.permissions(), permissions);
  std::ranges::sort(permissions, {}, [](std::string_view name) {
    return std::pair(name.find('.') != std::string_view::npos, name);
  });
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

}  // namespace tripod::agents
