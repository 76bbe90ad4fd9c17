#include "agents/manifest_analyzer.h"

#include <algorithm>
#include <numeric>

#include "agents/describe.h"

namespace tripod::agents {
namespace {

constexpr int kMaxLeadsShown = 30;
constexpr std::size_t kMaxSectionBytes = 5000;

std::string question(const pb::ManifestTask& task, std::size_t room) {
  llm::Fence leads(room);
  for (int i = 0; i < std::min(task.leads_size(), kMaxLeadsShown); ++i) {
    const pb::Lead& lead = task.leads(i);
    const bool has_route = !lead.methods().empty() && !lead.methods(0).routes().empty();
    leads.line("{}: {}; {} flows; {}", i, lead.title(), lead.flows_size(),
               has_route ? trigger_of(lead.methods(0).routes(0)) : "no known trigger");
  }
  llm::Fence manifest(room);
  describe(task.bundle().app(), manifest);
  return section("Leads", leads) + section("Manifest", manifest);
}

std::vector<std::uint32_t> order_leads(const pb::ManifestAnalysis& wishes, std::size_t count,
                                       std::size_t max_leads) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto& wished = wishes.lead_order();
  std::ranges::sort(order, {}, [&wished](std::uint32_t lead) {
    return std::pair(std::ranges::find(wished, lead) - wished.begin(), lead);
  });

  const std::size_t reserved = (max_leads + 1) / 2;
  std::size_t free_places = max_leads - reserved;
  std::vector<std::uint32_t> read;
  std::vector<std::uint32_t> unread;
  for (const std::uint32_t lead : order) {
    const bool takes_free_place = lead >= reserved && free_places > 0;
    if (takes_free_place) --free_places;
    (lead < reserved || takes_free_place ? read : unread).push_back(lead);
  }
  read.insert(read.end(), unread.begin(), unread.end());
  return read;
}

}  // namespace

Result<pb::ManifestAnalysis> analyze_manifest(const Context& context,
                                              const pb::ManifestTask& task) {
  pb::ManifestAnalysis analysis;
  if (task.leads().empty()) return analysis;
  const llm::Schema schema = llm::Schema::object(
      {{"summary", llm::Schema::text(600)},
       {"lead_order", llm::Schema::list(llm::Schema::number(), kMaxLeadsShown)}});
  const std::size_t room = std::min(context.model.prompt_bytes() / 3, kMaxSectionBytes);
  TRIPOD_TRY(context.model.ask(
      "manifest", schema,
      {{"system", context.resources.prompts.manifest}, {"user", question(task, room)}}, analysis));
  const std::vector<std::uint32_t> order =
      order_leads(analysis, task.leads().size(), context.model.settings().max_leads());
  analysis.mutable_lead_order()->Assign(order.begin(), order.end());
  return analysis;
}

}  // namespace tripod::agents
