#include "rules/citation.h"

#include <fmt/format.h>

#include "base/text.h"

namespace tripod::rules {
namespace {

constexpr std::size_t kMaxQuote = 300;

pb::Evidence in_manifest(const std::string& element, std::string_view detail = {}) {
  pb::Evidence evidence;
  evidence.set_grade(pb::Evidence::declared);
  evidence.set_manifest(element);
  evidence.set_code(shorten(detail, kMaxQuote));
  return evidence;
}

pb::Evidence in_file(const std::string& name, std::string_view detail) {
  pb::Evidence evidence;
  evidence.set_grade(pb::Evidence::present);
  evidence.set_file(name.empty() ? "(the package)" : name);
  evidence.set_code(shorten(detail, kMaxQuote));
  return evidence;
}

}  // namespace

pb::Evidence cite(const pb::CodePoint& at, const std::string& capability, const pb::Route* route) {
  pb::Evidence evidence;
  evidence.set_grade(route != nullptr ? pb::Evidence::reachable : pb::Evidence::present);
  evidence.set_method(at.method());
  evidence.set_offset(at.offset());
  evidence.set_address(at.address());
  evidence.set_api(at.api());
  evidence.set_code(at.code());
  evidence.set_capability(capability);
  if (route != nullptr) *evidence.mutable_route() = *route;
  return evidence;
}

pb::Evidence cite(const pb::Flow& flow, const pb::Route* route) {
  pb::Evidence evidence = cite(flow.sink(), flow.to(), route);
  evidence.set_grade(flow.implicit() ? pb::Evidence::reachable : pb::Evidence::flows);
  // Several instructions make one line of the code view, and a reader wants each line once.
  const auto repeats_last = [&](const pb::CodePoint& step) {
    const pb::CodePoint& last = *evidence.steps().rbegin();
    return last.method() == step.method() &&
           (last.offset() == step.offset() || (!step.code().empty() && last.code() == step.code()));
  };
  *evidence.add_steps() = flow.source();
  for (const pb::CodePoint& step : flow.steps()) {
    if (!repeats_last(step)) *evidence.add_steps() = step;
  }
  if (evidence.steps_size() > 1 && repeats_last(flow.sink()))
    evidence.mutable_steps()->RemoveLast();
  *evidence.add_steps() = flow.sink();
  return evidence;
}

pb::Evidence cite_permission(const std::string& name) {
  return in_manifest("uses-permission " + name);
}

pb::Evidence cite(const pb::Component& component) {
  std::vector<std::string_view> actions;
  for (const pb::IntentFilter& filter : component.filters()) {
    actions.insert(actions.end(), filter.actions().begin(), filter.actions().end());
  }
  return in_manifest(pb::Component::Kind_Name(component.kind()) + " " + component.name(),
                     fmt::format("{}", fmt::join(actions, ", ")));
}

pb::Evidence cite(const pb::App& app) {
  return in_manifest("package " + app.package(), app.label());
}

pb::Evidence cite(const pb::Anomaly& anomaly) {
  return in_file(anomaly.file(), anomaly.id() + ": " + anomaly.detail());
}

pb::Evidence cite(const pb::Gap& gap) {
  return in_file(gap.where(), gap.kind() + ": " + gap.reason());
}

pb::Evidence cite(const pb::Signer& signer) {
  return in_file({}, fmt::format("{} signer {} {}", signer.verified() ? "verified" : "claimed",
                                 signer.sha256(), signer.subject()));
}

pb::Evidence cite(const pb::YaraMatch& match) {
  return in_file(match.file(),
                 match.rule() + (match.matched().empty() ? "" : ": ") + match.matched());
}

pb::Evidence cite(const pb::FileEntry& file) {
  return in_file(file.name(), fmt::format("{}, {} bytes", file.type(), file.size()));
}

pb::Evidence cite(const pb::Indicator& indicator) {
  if (indicator.uses().empty()) return in_file({}, indicator.value());
  return cite(indicator.uses(0), {}, nullptr);
}

std::string identity(const pb::Evidence& evidence) {
  std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", evidence.method(), evidence.offset(),
                                evidence.api(), evidence.code(), evidence.capability(),
                                evidence.manifest(), evidence.file());
  for (const pb::CodePoint& step : evidence.steps()) {
    key += fmt::format("\n{}@{}", step.method(), step.offset());
  }
  return key;
}

}  // namespace tripod::rules
