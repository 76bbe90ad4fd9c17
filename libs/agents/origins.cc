#include "agents/origins.h"

#include <algorithm>

#include "rules/facts.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxParts = 16;

std::vector<const pb::Bundle*> parts_of(const pb::Bundle& bundle) {
  std::vector<const pb::Bundle*> parts = rules::with_children(bundle);
  parts.resize(std::min(parts.size(), kMaxParts));
  return parts;
}

bool is_about_code(pb::Query::Kind kind) {
  return kind != pb::Query::manifest && kind != pb::Query::file && kind != pb::Query::files;
}

}  // namespace

pb::Query query_of(pb::Query::Kind kind, const std::string& subject, const std::string& origin) {
  pb::Query query;
  query.set_kind(kind);
  query.set_subject(subject);
  query.set_origin(origin);
  return query;
}

verdict::Ask across(const pb::Bundle& bundle, const verdict::Ask& ask) {
  return [&bundle, &ask](pb::Query query) -> Result<pb::Answer> {
    query.clear_origin();
    pb::Answer joined = TRIPOD_TRY(ask(query));
    if (!is_about_code(query.kind())) return joined;
    for (const pb::Bundle* part : parts_of(bundle)) {
      if (part == &bundle) continue;
      query.set_origin(part->origin());
      const pb::Answer answer = TRIPOD_TRY(ask(query));
      if (!answer.error().empty()) continue;
      joined.clear_error();
      joined.MergeFrom(answer);
    }
    return joined;
  };
}

Result<std::string> origin_of(const pb::Finding& claim, const pb::Bundle& bundle,
                              const verdict::Ask& ask) {
  std::string best;
  int most = 0;
  for (const pb::Bundle* part : parts_of(bundle)) {
    int defined = 0;
    for (const pb::Evidence& cited : claim.evidence()) {
      const pb::Answer answer =
          TRIPOD_TRY(ask(query_of(pb::Query::method, cited.method(), part->origin())));
      if (!answer.methods().empty()) ++defined;
    }
    if (defined > most) best = part->origin();
    most = std::max(most, defined);
    if (most == claim.evidence_size()) break;
  }
  return best;
}

}  // namespace tripod::agents
