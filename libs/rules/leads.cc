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
constexpr int kMaxBridgesInLead = 3;
constexpr int kMaxFlowsForClaim = 48;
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
  std::set<std::string_view> reported;  // The titles of the alerts that cite it.
  unsigned score = 0;
};

using Findings = google::protobuf::RepeatedPtrField<pb::Finding>;

bool is_unattended(const pb::Route& route) {
  const pb::Entry::Kind kind = route.entry().kind();
  return !route.user_action() && (kind == pb::Entry::receiver || kind == pb::Entry::service);
}

bool is_remote(std::string_view capability) {
  return capability == "network.receive" || capability == "network.send";
}

// The catalogue cannot name every abuse, but nearly all of it talks to a server while nobody looks.
bool uses_network_unattended(const pb::MethodFacts& method) {
  return !method.library() && std::ranges::any_of(method.routes(), is_unattended) &&
         std::ranges::any_of(method.calls(), is_remote, &pb::Call::capability);
}

// By method.
std::map<std::string_view, std::set<std::string_view>> alerts_in(const pb::Bundle& bundle,
                                                                 const Findings& findings) {
  std::map<std::string_view, std::set<std::string_view>> titles;
  for (const pb::Finding& finding : findings) {
    for (const pb::Evidence& cited : finding.evidence()) {
      if (finding.severity() <= pb::Finding::info || cited.origin() != bundle.origin()) continue;
      titles[cited.method()].insert(finding.title());
      for (const pb::CodePoint& step : cited.steps()) titles[step.method()].insert(finding.title());
    }
  }
  return titles;
}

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
  unsigned score = std::max((*candidate.capabilities.begin())->weight(), kLeadWeight);
  for (const pb::Capability* capability : candidate.capabilities) score += capability->weight();
  if (!candidate.flows.empty()) score += weight_of(*candidate.flows.front(), catalogue);
  unsigned trigger = 2;
  for (const pb::Route& route : candidate.method->routes()) {
    if (route.entry().kind() == pb::Entry::callback) continue;
    trigger = std::max(trigger, route.user_action() ? 3U : is_unattended(route) ? 6U : 4U);
  }
  return score * trigger / (candidate.method->library() ? 4 : 1) /
         (candidate.reported.empty() ? 1 : 2);
}

// By behaviour, and within each the best first.
std::map<std::string_view, std::vector<Candidate>> candidates_in(const pb::Bundle& bundle,
                                                                 const Catalogue& catalogue,
                                                                 const Findings& findings) {
  auto alerts = alerts_in(bundle, findings);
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
    const bool is_sensitive = heaviest.weight() >= kLeadWeight;
    // What an alert passes through is its plumbing, and needs no lead of its own.
    if (!is_sensitive && (!uses_network_unattended(method) || alerts.contains(method.method())))
      continue;
    candidate.reported = std::move(alerts[method.method()]);
    candidate.flows = std::move(flows_of[method.method()]);
    std::ranges::stable_sort(candidate.flows, std::greater(),
                             [&](const pb::Flow* flow) { return weight_of(*flow, catalogue); });
    candidate.score = score_of(candidate, catalogue);
    groups[is_sensitive ? std::string_view(heaviest.behaviour()) : ""].push_back(
        std::move(candidate));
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
  std::set<std::string_view> reported;
  unsigned share = 1;
  for (const Candidate& member : members) {
    reported.insert(member.reported.begin(), member.reported.end());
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
  for (const std::string_view title : reported) lead.add_reported(std::string(title));
  return lead;
}

// Those whose scripts hold the lead's methods or can reach them, with only the bridges that do.
void add_frameworks(const pb::Bundle& bundle, pb::Lead& lead) {
  const auto is_in_lead = [&](const pb::CodePoint& point) {
    return std::ranges::count(lead.methods(), point.method(), &pb::MethodFacts::method) > 0;
  };
  const bool has_script = std::ranges::any_of(lead.methods(), &pb::MethodFacts::script);
  for (const pb::AppFramework& framework : bundle.frameworks()) {
    pb::AppFramework brief;
    brief.set_id(framework.id());
    brief.set_name(framework.name());
    for (const pb::AppFramework::Bridge& bridge : framework.bridges()) {
      if (brief.bridges_size() < kMaxBridgesInLead &&
          (std::ranges::any_of(bridge.uses(), is_in_lead) ||
           std::ranges::any_of(bridge.abilities(), is_in_lead, &pb::AppFramework::Ability::at)))
        *brief.add_bridges() = bridge;
    }
    if (!framework.packer() && (has_script || !brief.bridges().empty()))
      *lead.add_frameworks() = std::move(brief);
  }
}

// Those that start or end in `methods` and are new to `lead`, until it has `most`.
void add_flows(const pb::Bundle& bundle, const std::set<std::string>& methods, int most,
               pb::Lead& lead) {
  std::set<std::string> known;
  for (const pb::Flow& flow : lead.flows()) known.insert(flow.SerializeAsString());
  for (const pb::Bundle* part : with_children(bundle)) {
    for (const pb::Flow& flow : part->flows()) {
      const bool touches =
          methods.contains(flow.source().method()) || methods.contains(flow.sink().method());
      if (part->origin() == lead.origin() && touches && lead.flows_size() < most &&
          known.insert(flow.SerializeAsString()).second) {
        *lead.add_flows() = flow;
      }
    }
  }
}

}  // namespace

std::vector<pb::Lead> rank_leads(const pb::Bundle& bundle, const Catalogue& catalogue,
                                 const Findings& findings) {
  std::vector<pb::Lead> leads;
  for (const pb::Bundle* part : with_children(bundle)) {
    for (const auto& [behaviour, group] : candidates_in(*part, catalogue, findings)) {
      std::span<const Candidate> rest = group;
      for (std::size_t count = 0; !rest.empty() && count < kMaxLeads; ++count) {
        // The app's own code and its libraries seldom tell one story, so they share no lead.
        std::size_t size = 1;
        while (size < std::min(rest.size(), kMaxMethodsInLead) &&
               rest[size].method->library() == rest[0].method->library()) {
          ++size;
        }
        pb::Lead& lead = leads.emplace_back(lead_of(rest.first(size), catalogue));
        lead.set_score(lead.score() / (count + 1));
        lead.set_behaviour(std::string(behaviour));
        lead.set_origin(part->origin());
        add_frameworks(*part, lead);
        rest = rest.subspan(size);
      }
    }
    std::ranges::stable_sort(leads, std::greater(), &pb::Lead::score);
    if (leads.size() > kMaxLeads) leads.resize(kMaxLeads);
  }
  return leads;
}

std::vector<pb::Lead> rank_by_count(const pb::Bundle& bundle) {
  std::vector<pb::Lead> leads;
  for (const pb::Bundle* part : with_children(bundle)) {
    for (const pb::MethodFacts& method : part->methods()) {
      const auto needs_permission = [](const pb::Call& call) {
        return !call.permissions().empty();
      };
      const auto count =
          std::ranges::count_if(method.calls(), needs_permission) + method.strings_size();
      if (count == 0 || !can_run(method, *part)) continue;
      std::set<std::string_view> capabilities;
      for (const Use& use : uses_in(method)) capabilities.insert(use.capability());
      pb::Lead& lead = leads.emplace_back();
      lead.set_title(fmt::format("Code that uses {}", fmt::join(capabilities, ", ")));
      lead.set_score(count);
      lead.set_origin(part->origin());
      *lead.add_methods() = method;
    }
  }
  std::ranges::stable_sort(leads, std::greater(), &pb::Lead::score);
  if (leads.size() > kMaxLeads) leads.resize(kMaxLeads);
  for (pb::Lead& lead : leads) add_flows(bundle, {lead.methods(0).method()}, kMaxFlowsInLead, lead);
  return leads;
}

void widen_lead(const pb::Bundle& bundle, const pb::Finding& claim, pb::Lead& lead) {
  std::set<std::string> cited;
  for (const pb::Bundle* part : with_children(bundle)) {
    if (part->origin() != lead.origin()) continue;
    for (const pb::MethodFacts& method : part->methods()) {
      // A citation may leave the prototype out.
      const auto names_it = [&name = method.method()](const pb::Evidence& evidence) {
        return name == evidence.method() || name.starts_with(evidence.method() + '(');
      };
      if (std::ranges::none_of(claim.evidence(), names_it)) continue;
      cited.insert(method.method());
      const auto known =
          std::ranges::find(*lead.mutable_methods(), method.method(), &pb::MethodFacts::method);
      *(known == lead.mutable_methods()->end() ? lead.add_methods() : &*known) = method;
    }
  }
  add_flows(bundle, cited, kMaxFlowsForClaim, lead);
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
