#include "agents/dossier.h"

#include <algorithm>
#include <ranges>

#include "agents/describe.h"
#include "agents/excerpts.h"
#include "agents/tools.h"

namespace tripod::agents {
namespace {

// A larger context leaves more room for look-ups; it does not make every lead dearer.
constexpr std::size_t kMaxDossierBytes = 16'000;

// Lpkg/Class;->name(I)V gives "Class;->name": packages and parameter types only mislead a search.
std::string_view class_and_name(std::string_view api) {
  api = api.substr(0, api.find('('));
  return api.substr(api.rfind('/') + 1);
}

std::string search_words(const pb::Lead& lead) {
  std::string words;
  for (const pb::MethodFacts& facts : lead.methods()) {
    for (const pb::Call& call : facts.calls()) {
      words += fmt::format(" {} {}", call.capability(), class_and_name(call.at().api()));
    }
    for (const pb::StringUse& use : facts.strings()) words += ' ' + use.capability();
  }
  for (const pb::Flow& flow : lead.flows()) {
    words += fmt::format(" {} {} {}", flow.from(), flow.to(), flow.sink().code());
    if (flow.to().starts_with("network.")) words += " exfiltration";
  }
  return words;
}

Excerpts code_of(const pb::Lead& lead) {
  Excerpts code;
  for (const pb::Flow& flow : lead.flows()) {
    code.add(flow.source());
    code.add(flow.sink());
  }
  for (const pb::MethodFacts& facts : lead.methods()) {
    for (const pb::Call& call : facts.calls()) code.add(facts.method(), call.at().offset());
    for (const pb::StringUse& use : facts.strings()) code.add(facts.method(), use.at().offset());
  }
  for (const pb::Flow& flow : lead.flows()) code.add_all(flow.steps());
  for (const pb::MethodFacts& facts : lead.methods()) {
    if (!facts.routes().empty()) code.add_all(facts.routes(0).path() | std::views::reverse);
  }
  return code;
}

}  // namespace

Result<std::string> write_dossier(const Context& context, const knowledge::Retriever& retriever,
                                  pb::Thread& thread) {
  const pb::Lead& lead = thread.lead();
  const std::size_t room = std::min(context.model.prompt_bytes() / 2, kMaxDossierBytes);
  llm::Fence title(room / 8);
  title.line("{}", lead.title());
  llm::Fence flows(room / 5);
  for (const pb::Flow& flow : lead.flows()) describe(flow, flows);
  llm::Fence facts(room / 4);
  for (const pb::MethodFacts& method : lead.methods()) describe(method, facts);
  const llm::Fence code = TRIPOD_TRY(code_of(lead).fetch(context.ask, lead.origin(), room / 2));
  const std::string techniques =
      TRIPOD_TRY(retrieve(context, retriever, search_words(lead), thread));

  return "Lead:\n" + title.text() + "\nTechniques that may fit:\n" + techniques +
         section("Computed flows", flows) +
         section("Sensitive calls, and how they are reached", facts) + section("Code", code);
}

}  // namespace tripod::agents
