#include "rules/leads.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "rules/facts.h"

namespace tripod::rules {
namespace {

// Lighter capabilities are everywhere, so they only add to a lead that something else started.
constexpr unsigned kLeadWeight = 3;
constexpr int kMaxFlowsInLead = 6;
constexpr int kMaxUsesInMethod = 16;
constexpr int kMaxRoutesToMethod = 3;
constexpr std::size_t kPhrasesInTitle = 3;

// Distinct capabilities, the weightiest first.
struct Heavier {
  bool operator()(const pb::Capability* a, const pb::Capability* b) const {
    return a->weight() != b->weight() ? a->weight() > b->weight() : a->id() < b->id();
  }
};
using Capabilities = std::set<const pb::Capability*, Heavier>;

struct Candidate {
  const pb::MethodFacts* method = nullptr;
  Capabilities capabilities;
  std::vector<const pb::Flow*> flows;
  unsigned score = 0;
};

Capabilities capabilities_of(const pb::MethodFacts& method, const Catalogue& catalogue) {
  Capabilities capabilities;
  for (const Use& use : uses_in(method)) {
    const pb::Capability& capability = catalogue[use.capability()];
    if (capability.weight() > 0) capabilities.insert(&capability);
  }
  return capabilities;
}

unsigned weight_of(const pb::Flow& flow, const Catalogue& catalogue) {
  const unsigned ends = catalogue[flow.from()].weight() + catalogue[flow.to()].weight();
  const bool remote = flow.from() == "network.receive" || flow.to() == "network.send";
  return ends * (remote ? 4 : 2) / (flow.implicit() ? 2 : 1);
}

unsigned score_of(const Candidate& candidate, const Catalogue& catalogue) {
  unsigned score = (*candidate.capabilities.begin())->weight();
  for (const pb::Capability* capability : candidate.capabilities) score += capability->weight();
  if (!candidate.flows.empty()) score += weight_of(*candidate.flows.front(), catalogue);
  unsigned trigger = 2;
  for (const pb::Route& route : candidate.method->routes()) {
    const pb::Entry::Kind kind = route.entry().kind();
    if (kind == pb::Entry::callback) continue;
    const bool background = kind == pb::Entry::receiver || kind == pb::Entry::service;
    trigger = std::max(trigger, route.user_action() ? 3U : background ? 6U : 4U);
  }
  return score * trigger / (candidate.method->library() ? 4 : 1);
}

// By behaviour, and within each the best first.
std::map<std::string_view, std::vector<Candidate>> candidates_in(const pb::Bundle& bundle,
                                                                 const Catalogue& catalogue) {
  std::map<std::string_view, std::vector<const pb::Flow*>> flows_of;
  for (const pb::Flow& flow : bundle.flows()) {
    flows_of[flow.source().method()].push_back(&flow);
    if (flow.sink().method() != flow.source().method()) {
      flows_of[flow.sink().method()].push_back(&flow);
    }
  }
  std::map<std::string_view, std::vector<Candidate>> groups;
  for (const pb::MethodFacts& method : bundle.methods()) {
    if (!can_run(method, bundle)) continue;
    Candidate candidate{&method, capabilities_of(method, catalogue)};
    if (candidate.capabilities.empty()) continue;
    const pb::Capability& heaviest = **candidate.capabilities.begin();
    if (heaviest.weight() < kLeadWeight) continue;
    candidate.flows = std::move(flows_of[method.method()]);
    std::ranges::stable_sort(candidate.flows, std::greater(),
                             [&](const pb::Flow* flow) { return weight_of(*flow, catalogue); });
    candidate.score = score_of(candidate, catalogue);
    groups[heaviest.behaviour()].push_back(std::move(candidate));
  }
  for (auto& [behaviour, group] : groups) {
    std::ranges::stable_sort(group, std::greater(), &Candidate::score);
  }
  return groups;
}

// Keeps the weightiest `kMaxUsesInMethod`, so that padding cannot push out what matters.
template <class Item>
void keep_heaviest(google::protobuf::RepeatedPtrField<Item>& uses, const Catalogue& catalogue) {
  if (uses.size() <= kMaxUsesInMethod) return;
  std::stable_sort(uses.pointer_begin(), uses.pointer_end(), [&](const Item* a, const Item* b) {
    return catalogue[a->capability()].weight() > catalogue[b->capability()].weight();
  });
  uses.DeleteSubrange(kMaxUsesInMethod, uses.size() - kMaxUsesInMethod);
}

std::string title_of(std::span<const Candidate> members) {
  Capabilities all;
  for (const Candidate& member : members) {
    all.insert(member.capabilities.begin(), member.capabilities.end());
  }
  std::vector<std::string_view> phrases;
  for (const pb::Capability* capability : all) {
    if (phrases.size() < kPhrasesInTitle) phrases.emplace_back(capability->summary());
  }
  return fmt::format("{} that {}", members[0].method->library() ? "Library code" : "Code",
                     fmt::join(phrases, "; "));
}

pb::Lead lead_of(std::span<const Candidate> members, const Catalogue& catalogue) {
  pb::Lead lead;
  lead.set_title(title_of(members));
  std::set<const pb::Flow*> taken;
  unsigned share = 1;
  for (const Candidate& member : members) {
    // Each further method counts for less: many weak ones must not outrank one strong one.
    lead.set_score(lead.score() + member.score / share);
    share *= 4;
    pb::MethodFacts& method = *lead.add_methods() = *member.method;
    keep_heaviest(*method.mutable_calls(), catalogue);
    keep_heaviest(*method.mutable_strings(), catalogue);
    while (method.routes_size() > kMaxRoutesToMethod) method.mutable_routes()->RemoveLast();
    for (const pb::Flow* flow : member.flows) {
      if (lead.flows_size() < kMaxFlowsInLead && taken.insert(flow).second) {
        *lead.add_flows() = *flow;
      }
    }
  }
  return lead;
}

}  // namespace

std::vector<pb::Lead> rank_leads(const pb::Bundle& bundle, const Catalogue& catalogue) {
  std::vector<pb::Lead> leads;
  for (const pb::Bundle* part : with_children(bundle)) {
    for (const auto& [behaviour, group] : candidates_in(*part, catalogue)) {
      std::span<const Candidate> rest = group;
      for (std::size_t count = 0; !rest.empty() && count < kMaxLeads; ++count) {
        // The app's own code and its libraries seldom tell one story, so they share no lead.
        std::size_t size = 1;
        while (size < std::min(rest.size(), kMaxMethodsInLead) &&
               rest[size].method->library() == rest[0].method->library()) {
          ++size;
        }
        pb::Lead& lead = leads.emplace_back(lead_of(rest.first(size), catalogue));
        lead.set_behaviour(std::string(behaviour));
        lead.set_origin(part->origin());
        rest = rest.subspan(size);
      }
    }
    std::ranges::stable_sort(leads, std::greater(), &pb::Lead::score);
    if (leads.size() > kMaxLeads) leads.resize(kMaxLeads);
  }
  return leads;
}

std::vector<std::string> own_capabilities(const pb::Bundle& bundle, const Catalogue& catalogue) {
  Capabilities all;
  for (const pb::Bundle* part : with_children(bundle)) {
    for (const pb::MethodFacts& method : part->methods()) {
      if (!method.library() && can_run(method, *part))
        all.merge(capabilities_of(method, catalogue));
    }
  }
  std::vector<std::string> summaries;
  summaries.reserve(all.size());
  for (const pb::Capability* capability : all) summaries.push_back(capability->summary());
  return summaries;
}

}  // namespace tripod::rules
