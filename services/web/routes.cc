#include "web/routes.h"

#include <re2/re2.h>

namespace tripod::web {

void Routes::add(std::string method, const std::string& pattern, Handler handler) {
  routes_.push_back(
      {std::move(method), std::make_shared<const RE2>(pattern, RE2::Latin1), std::move(handler)});
}

Result<Response> Routes::answer(Request& request, client::Session& session) const {
  std::string allowed;
  for (const auto& [method, pattern, handler] : routes_) {
    if (!pattern->ok()) return fail("the route {}: {}", pattern->pattern(), pattern->error());
    std::vector<re2::StringPiece> groups(pattern->NumberOfCapturingGroups() + 1);
    if (!pattern->Match(request.path, 0, request.path.size(), RE2::ANCHOR_BOTH, groups.data(),
                        static_cast<int>(groups.size()))) {
      continue;
    }
    if (method != request.method) {
      allowed += (allowed.empty() ? "" : ", ") + method;
      continue;
    }
    for (std::size_t i = 1; i < groups.size(); ++i) {
      request.captures.emplace_back(groups[i].begin(), groups[i].end());
    }
    return handler(request, session);
  }
  if (allowed.empty()) return plain_text(404, "There is no such page.");
  Response refusal = plain_text(405, "This page takes only " + allowed + ".");
  refusal.headers["Allow"] = allowed;
  return refusal;
}

}  // namespace tripod::web
