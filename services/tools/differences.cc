#include "tools/differences.h"

#include <fmt/core.h>

#include <functional>
#include <set>

#include "render/words.h"

namespace tripod::tools {
namespace {

using Aspects = std::vector<std::pair<std::string_view, std::set<std::string>>>;

// A repackaged app keeps its components, under another package.
std::string component_text(const pb::Component& component, const std::string& package) {
  const bool is_inside = component.name().starts_with(package + ".");
  return fmt::format("{} {}{}", pb::Component::Kind_Name(component.kind()),
                     component.name().substr(is_inside ? package.size() : 0),
                     component.exported() ? " (exported)" : "");
}

Aspects aspects_of(const pb::Report& report) {
  const pb::App& app = report.app();
  const auto each = [](const auto& items, const auto& describe) {
    std::set<std::string> described;
    for (const auto& item : items) described.insert(std::invoke(describe, item));
    return described;
  };
  const auto finding = [](const pb::Finding& found) {
    return fmt::format("{} ({})", found.title(), pb::Finding::Severity_Name(found.severity()));
  };
  const auto signer = [](const pb::Signer& signed_by) {
    return render::join({signed_by.sha256(), signed_by.subject()}, " ");
  };
  const auto child = [](const pb::Child& inner) {
    return inner.origin() + " " + inner.sample().sha256();
  };
  const pb::CodeStats& code = report.coverage().code();
  return {
      {"verdict",
       {render::join(
           {pb::Verdict::Label_Name(report.verdict().label()), report.verdict().category()})}},
      {"app", {render::app_title(app)}},
      {"signers", each(report.signers(), signer)},
      {"findings", each(report.findings(), finding)},
      {"techniques",
       each(report.techniques(), [](const auto& t) { return t.id() + " " + t.name(); })},
      {"indicators", each(report.indicators(), &pb::Indicator::value)},
      {"capabilities", each(report.capabilities(), std::identity())},
      {"permissions", each(app.permissions(), std::identity())},
      {"components",
       each(app.components(), [&](const auto& c) { return component_text(c, app.package()); })},
      {"children", each(report.children(), child)},
      {"code",
       {render::join({render::count(code.classes(), "class", "classes"),
                      render::count(code.methods(), "method")})}},
  };
}

}  // namespace

void add_differences(const pb::Report& sample, const pb::Report& other, pb::Relative& relative) {
  const Aspects ours = aspects_of(sample);
  const Aspects theirs = aspects_of(other);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const auto& [aspect, left] = ours[i];
    const auto& right = theirs[i].second;
    if (left == right) continue;
    pb::Difference& difference = *relative.add_differences();
    difference.set_aspect(std::string(aspect));
    for (const std::string& item : left) {
      if (!right.contains(item)) difference.add_only_sample(item);
    }
    for (const std::string& item : right) {
      if (!left.contains(item)) difference.add_only_relative(item);
    }
    difference.set_shared(left.size() - difference.only_sample_size());
  }
}

}  // namespace tripod::tools
