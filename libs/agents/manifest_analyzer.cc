#include "agents/manifest_analyzer.h"

#include <algorithm>

#include "agents/describe.h"
#include "agents/prose.h"
#include "rules/leads.h"
#include "verdict/threads.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxSectionBytes = 4000;
constexpr int kMaxAlertsReviewed = 32;

using Order = std::vector<std::uint32_t>;

std::string question(const google::protobuf::RepeatedPtrField<pb::Lead>& leads,
                     const Order& offered, const pb::Bundle& bundle, std::size_t room) {
  llm::Fence titles(room);
  for (const std::uint32_t index : offered) {
    const pb::Lead& lead = leads[static_cast<int>(index)];
    const bool has_route = !lead.methods().empty() && !lead.methods(0).routes().empty();
    titles.line("{}: {}; {} flows; {}", index, lead.title(), lead.flows_size(),
                has_route ? trigger_of(lead.methods(0).routes(0)) : "no known trigger");
  }
  llm::Fence manifest(room);
  describe_sample(bundle, manifest);
  return section("Leads", titles) + section("Manifest", manifest);
}

// The ranker's best, half of a wave, keep their places. The wishes order the rest.
void heed(const pb::ManifestAnalysis& wishes, std::size_t wave, Order& order) {
  const auto& wished = wishes.lead_order();
  const auto movable = order.begin() + std::min((wave + 1) / 2, order.size());
  std::ranges::stable_sort(movable, order.end(), {}, [&wished](std::uint32_t lead) {
    return std::ranges::find(wished, lead) - wished.begin();
  });
}

void choose_alerts(const pb::ManifestTask& task, pb::ManifestAnalysis& agenda) {
  for (const auto severity : {pb::Finding::malicious, pb::Finding::suspicious}) {
    for (int i = 0; i < task.findings_size() && agenda.alerts_size() < kMaxAlertsReviewed; ++i) {
      if (task.findings(i).severity() == severity) agenda.add_alerts(i);
    }
  }
}

}  // namespace

Result<pb::ManifestAnalysis> analyze_manifest(const Context& context,
                                              const pb::ManifestTask& task) {
  const pb::ModelSettings& model = context.model.settings();
  const bool as_paper = model.profile() == pb::ModelSettings::paper;
  pb::ManifestAnalysis agenda;
  if (as_paper) {
    for (pb::Lead& lead : rules::rank_by_count(task.bundle()))
      *agenda.add_leads() = std::move(lead);
  } else if (!verdict::lacks(model, pb::ModelSettings::reviewer)) {
    choose_alerts(task, agenda);
  }
  const auto& leads = as_paper ? agenda.leads() : task.leads();
  Order order;
  for (int i = 0; i < leads.size(); ++i) {
    if (as_paper || leads[i].score() >= model.min_lead_score()) order.push_back(i);
  }

  // Leads that are all read at once need no order.
  const std::size_t wave = std::min(model.threads(), model.max_leads());
  const bool is_asked = as_paper ? !order.empty() : order.size() > wave && wave > 1;
  if (is_asked && !verdict::lacks(model, pb::ModelSettings::domain)) {
    const llm::Schema schema = llm::Schema::object(
        {{"summary", llm::Schema::text(600)},
         {"lead_order", llm::Schema::list(llm::Schema::number(), rules::kMaxLeads)}});
    const std::size_t room = std::min(context.model.prompt_bytes() / 3, kMaxSectionBytes);
    const std::string asked = question(leads, order, task.bundle(), room);
    pb::ManifestAnalysis wishes;
    TRIPOD_TRY(context.model.ask("manifest", schema,
                                 {{"system", context.resources.prompts.manifest}, {"user", asked}},
                                 wishes));
    agenda.set_summary(
        keep_shown(without_echoes(wishes.summary(), context.resources.prompts.manifest), asked));
    if (!as_paper) heed(wishes, wave, order);
  }
  agenda.mutable_lead_order()->Assign(order.begin(), order.end());
  return agenda;
}

}  // namespace tripod::agents
