#include "agents/surroundings.h"

#include <set>

#include "agents/describe.h"
#include "agents/origins.h"
#include "base/launcher.h"
#include "verdict/own_package.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxCallsFollowed = 4;
// A class with more is no mere callback.
constexpr int kMaxMethodsInCallback = 8;
constexpr std::size_t kMaxLauncherBytes = 400;

std::string_view class_of(std::string_view method) { return method.substr(0, method.find("->")); }

std::string_view package_of(std::string_view method) {
  const std::string_view owner = class_of(method);
  return owner.substr(0, owner.rfind('/') + 1);
}

bool is_callback(const pb::ClassInfo& info) {
  return info.methods_size() <= kMaxMethodsInCallback &&
         (info.superclass() != "Ljava/lang/Object;" || !info.interfaces().empty());
}

bool is_initializer(std::string_view method) { return method.find("-><") != method.npos; }

}  // namespace

Result<std::vector<pb::MethodCode>> next_methods(std::span<const pb::CodePoint> calls,
                                                 const std::string& origin,
                                                 const verdict::Ask& ask) {
  std::vector<pb::MethodCode> methods;
  std::set<std::string_view> followed;
  for (const pb::CodePoint& call : calls) {
    if (followed.size() >= kMaxCallsFollowed) break;
    if (package_of(call.api()) != package_of(call.method()) || !followed.insert(call.api()).second)
      continue;
    std::string subject = call.api();
    if (is_initializer(subject)) {
      subject = class_of(call.api());
      const pb::Answer made = TRIPOD_TRY(ask(query_of(pb::Query::class_info, subject, origin)));
      if (made.classes().empty() || !is_callback(made.classes(0))) continue;
    }
    const pb::Answer answer = TRIPOD_TRY(ask(query_of(pb::Query::method, subject, origin)));
    for (const pb::MethodCode& code : answer.methods()) {
      if (!is_initializer(code.method()) && !code.lines().empty()) methods.push_back(code);
    }
  }
  return methods;
}

Result<std::string> launchers_in(const std::string& origin, const verdict::Ask& ask) {
  const pb::Answer answer = TRIPOD_TRY(ask(query_of(pb::Query::manifest, {}, origin)));
  llm::Fence fence(kMaxLauncherBytes);
  for (const pb::Component& component : answer.app().components()) {
    if (!is_launcher(component)) continue;
    fence.line("{}{}{}", last_part(component.name()), component.enabled() ? "" : ", disabled",
               component.target().empty()
                   ? ""
                   : fmt::format(", an alias of {}", last_part(component.target())));
  }
  return section("Launcher activities, which give the app its icon", fence);
}

}  // namespace tripod::agents
