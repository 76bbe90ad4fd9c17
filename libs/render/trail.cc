#include "render/trail.h"

#include <array>
#include <utility>

#include "render/words.h"

namespace tripod::render {
namespace {

using Role = Step::Role;

// In the order of Role: the name, and the tone.
constexpr auto kRoles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Trigger", "trigger"},
    {"Calls", "call"},
    {"Source", "source"},
    {"Through", "via"},
    {"Sink", "sink"},
    {"Code", "cited"},
    {"Manifest", "plain"},
    {"File", "plain"},
});

void add_route(const pb::Route& route, Trail& trail) {
  if (route.has_entry()) trail.steps.push_back({Role::kTrigger, trigger(route)});
  if (route.path().empty()) return;
  std::vector<std::string> callers;
  for (const pb::CodePoint& call : route.path()) callers.push_back(member_name(call.method()));
  if (callers.size() > 3) {
    callers = {callers.front(), count(callers.size() - 2, "more", "more"), callers.back()};
  }
  trail.steps.push_back(
      {Role::kCalls, join(callers, " → "), {route.path().begin(), route.path().end()}});
}

void add_citation(const pb::Evidence& evidence, Trail& trail) {
  if (evidence.method().empty()) {
    const bool declared = !evidence.manifest().empty();
    const std::string& place = declared ? evidence.manifest() : evidence.file();
    trail.steps.push_back({declared ? Role::kManifest : Role::kFile,
                           join({place, evidence.code() == place ? "" : evidence.code()}, ": ")});
    return;
  }
  const pb::CodePoint cited = cited_point(evidence);
  if (evidence.steps().empty()) {
    trail.steps.push_back({Role::kCited, evidence.capability(), {cited}});
    return;
  }
  std::vector<const pb::CodePoint*> points(evidence.steps().pointer_begin(),
                                           evidence.steps().pointer_end());
  points.push_back(&cited);
  // The source and the sink each keep a step, even if they share a line.
  trail.steps.push_back({Role::kSource, "", {*points.front()}});
  points = distinct_lines(std::move(points));
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    trail.steps.push_back({Role::kVia, "", {*points[i]}});
  }
  trail.steps.push_back({Role::kSink, evidence.capability(), {cited}});
}

}  // namespace

std::string_view Step::name() const { return kRoles.at(static_cast<std::size_t>(role)).first; }

std::string_view Step::tone() const { return kRoles.at(static_cast<std::size_t>(role)).second; }

std::string Trail::heading() const {
  const char* shown = grade == pb::Evidence::flows       ? "Data flows from source to sink"
                      : grade == pb::Evidence::reachable ? "Reachable from an entry point"
                      : grade == pb::Evidence::declared  ? "Declared in the manifest"
                                                         : "Present in the package";
  return shown + around(", inside ", origin);
}

std::vector<Trail> trails_of(const pb::Finding& finding) {
  std::vector<Trail> trails;
  const pb::Evidence* last = nullptr;
  for (const pb::Evidence& evidence : finding.evidence()) {
    const bool continues =
        last != nullptr && last->steps().empty() && evidence.steps().empty() &&
        last->grade() == evidence.grade() && last->origin() == evidence.origin() &&
        last->route().SerializeAsString() == evidence.route().SerializeAsString();
    if (!continues) {
      add_route(evidence.route(), trails.emplace_back(Trail{evidence.grade(), evidence.origin()}));
    }
    add_citation(evidence, trails.back());
    last = &evidence;
  }
  return trails;
}

}  // namespace tripod::render
