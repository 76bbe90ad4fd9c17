#include "agents/dossier.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "agents/describe.h"
#include "agents/excerpts.h"
#include "agents/frameworks.h"
#include "agents/surroundings.h"
#include "agents/tools.h"
#include "base/text.h"
#include "knowledge/terms.h"
#include "rules/facts.h"
#include "verdict/threads.h"

namespace tripod::agents {
namespace {

// A larger context leaves more room for look-ups; it does not make every lead dearer.
constexpr std::size_t kMaxDossierBytes = 12'000;
constexpr int kMethodsSearchedFor = 2;

// Lpkg/Class;->name(I)V gives "Class;->name": packages and parameter types only mislead a search.
std::string_view class_and_name(std::string_view api) {
  api = api.substr(0, api.find('('));
  return api.substr(api.rfind('/') + 1);
}

// The team's own words, so they stand outside the fence.
std::string advice_on(const std::string& words, const Context& context, pb::Thread& thread) {
  std::string gist = thread.question().empty() ? thread.lead().title() : thread.question();
  for (const pb::MethodFacts& best : thread.lead().methods() | std::views::take(1)) {
    for (const rules::Use& use : rules::uses_in(best)) gist += ' ' + use.capability();
  }
  std::string advice;
  // The built-in playbooks are about apps.
  const auto passages =
      context.resources.playbooks.search(gist + ' ' + words, context.is_native ? "" : gist);
  for (const knowledge::Passage* passage : passages) {
    advice += llm::neutralise(passage->text);
    thread.add_playbooks(passage->playbook);
  }
  return advice.empty() ? advice : "\nFrom the team's playbooks, which may not fit:\n" + advice;
}

// Those of the lead, or for a question those of the app, each with its playbook.
std::string frameworks_in(pb::ExploreTask& task, const Context& context, std::size_t max_bytes) {
  pb::Thread& thread = *task.mutable_thread();
  const Frameworks& frameworks =
      thread.question().empty() ? thread.lead().frameworks() : task.bundle().frameworks();
  const pb::ModelSettings& model = context.model.settings();
  std::string advice;
  if (model.profile() != pb::ModelSettings::paper &&
      !verdict::lacks(model, pb::ModelSettings::knowledge)) {
    for (const knowledge::Passage* passage :
         playbooks_of(frameworks, context.resources.playbooks)) {
      if (std::ranges::count(thread.playbooks(), passage->playbook) > 0) continue;
      advice += '\n' + llm::neutralise(passage->text);
      thread.add_playbooks(passage->playbook);
    }
  }
  llm::Fence fence(max_bytes);
  if (!verdict::lacks(model, pb::ModelSettings::semantics)) describe(frameworks, fence);
  return advice + section("Frameworks", fence);
}

// The latest that fit, oldest first.
std::string earlier_in(const pb::Thread& thread, std::size_t max_bytes) {
  for (int skipped = 0;; ++skipped) {
    llm::Fence fence(max_bytes);
    for (const pb::Exchange& exchange : thread.earlier() | std::views::drop(skipped)) {
      fence.line("asked: {}", exchange.question());
      fence.line("  you said: {}", exchange.answer());
      if (exchange.outcome() == pb::Reading::rejected) fence.line("  your claim was rejected");
      for (const pb::Evidence& cited : exchange.finding().evidence()) {
        fence.line("  shown by {} {}", cited.method(), cited.offset());
      }
    }
    if (fence.is_whole() || skipped + 1 >= thread.earlier_size()) {
      return section("Earlier in this conversation", fence);
    }
  }
}

std::string facts_for_question(const pb::ExploreTask& task, std::size_t room) {
  llm::Fence embedded(room / 12);
  for (const pb::Bundle* part : rules::with_children(task.bundle())) {
    if (part != &task.bundle()) embedded.line("{}", part->origin());
  }
  llm::Fence manifest(room / 6);
  describe_sample(task.bundle(), manifest);
  llm::Fence findings(room / 6);
  for (const pb::Finding& finding : task.findings()) {
    const bool cites_code = !finding.evidence().empty() && !finding.evidence(0).method().empty();
    findings.line("{}{}", finding.title(), cites_code ? ": " + finding.evidence(0).method() : "");
  }
  llm::Fence facts(room / 2);
  for (const Nearness& near : closest_to(task.thread().question(), task.bundle())) {
    if (facts.is_whole()) describe(*near.method, facts);
  }
  return section("Manifest", manifest) +
         section("Embedded code, which look-ups reach too", embedded) +
         section("What the rules found", findings) +
         section("Sensitive calls that may bear on the question", facts);
}

Result<std::string> facts_for_lead(const Context& context, pb::Lead lead, std::size_t room) {
  if (verdict::lacks(context.model.settings(), pb::ModelSettings::semantics)) {
    std::set<std::string_view> names;
    for (const pb::MethodFacts& facts : lead.methods()) {
      names.insert(std::string_view(facts.method()).substr(0, facts.method().find("->")));
    }
    llm::Fence classes(room);
    for (const std::string_view name : names) classes.line("{}", name);
    return section("Classes to read", classes);
  }
  Excerpts code = code_of(lead);
  TRIPOD_TRY(code.fetch(context.ask));
  TRIPOD_TRY(code.follow(context.ask));
  code.align_all(*lead.mutable_flows());
  code.align_all(*lead.mutable_methods());
  llm::Fence title(room / 8);
  title.line("{}", lead.title());
  for (const std::string& found : lead.reported()) title.line("already reported: {}", found);
  llm::Fence flows(room / 5);
  for (const pb::Flow& flow : lead.flows()) describe(flow, flows);
  llm::Fence facts(room / 4);
  for (const pb::MethodFacts& method : lead.methods()) describe(method, facts);
  std::string launchers;
  if (std::ranges::any_of(lead.methods(), [](const pb::MethodFacts& method) {
        return std::ranges::any_of(method.calls(), may_hide_icon, &pb::Call::capability);
      })) {
    launchers = TRIPOD_TRY(launchers_in(lead.origin(), context.ask));
  }
  return section("Lead", title) + launchers + section("Computed flows", flows) +
         section("Sensitive calls, and how they are reached", facts) +
         section("Code", code.show(room / 2));
}

}  // namespace

std::string search_words(const pb::MethodFacts& facts) {
  std::string words;
  for (const rules::Use& use : rules::uses_in(facts)) {
    words += fmt::format(" {} {}", use.capability(), class_and_name(use.at().api()));
  }
  return words;
}

std::string search_words(const pb::Lead& lead) {
  std::string words;
  for (const pb::MethodFacts& facts : lead.methods()) words += search_words(facts);
  for (const pb::Flow& flow : lead.flows()) {
    words += fmt::format(" {} {} {}", flow.from(), flow.to(), flow.sink().code());
    if (flow.to().starts_with("network.")) words += " exfiltration";
  }
  return words;
}

Excerpts code_of(const pb::Lead& lead) {
  Excerpts code;
  code.set_origin(lead.origin());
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

std::vector<Nearness> closest_to(std::string_view question, const pb::Bundle& bundle) {
  const std::vector<std::string> asked = knowledge::terms_of(question);
  std::vector<std::pair<std::size_t, Nearness>> scored;
  for (const pb::Bundle* part : rules::with_children(bundle)) {
    for (const pb::MethodFacts& facts : part->methods()) {
      const std::vector<std::string> terms =
          knowledge::terms_of(std::string(class_and_name(facts.method())) + search_words(facts));
      const std::size_t shared = std::ranges::count_if(
          asked, [&terms](const std::string& term) { return std::ranges::count(terms, term) > 0; });
      const std::size_t score =
          2 * shared + (facts.library() ? 0 : 3) + (rules::can_run(facts, *part) ? 1 : 0);
      scored.emplace_back(score, Nearness{&facts, part, shared});
    }
  }
  std::ranges::stable_sort(scored, [](const auto& a, const auto& b) { return a.first > b.first; });
  const auto methods = scored | std::views::values;
  return {methods.begin(), methods.end()};
}

Result<std::string> write_dossier(const Context& context, const knowledge::Retriever& retriever,
                                  pb::ExploreTask& task) {
  pb::Thread& thread = *task.mutable_thread();
  const std::size_t room = std::min(context.model.prompt_bytes() / 2, kMaxDossierBytes);
  const std::string& question = thread.question();
  std::string dossier;
  if (!question.empty()) {
    dossier = fmt::format("The analyst asks: {}\n", llm::neutralise(printable(question)));
  }
  if (!verdict::lacks(context.model.settings(), pb::ModelSettings::knowledge)) {
    std::string words = question + search_words(thread.lead());
    if (!question.empty()) {
      const auto closest = closest_to(question, task.bundle());
      for (const Nearness& near : closest | std::views::take(kMethodsSearchedFor))
        words += search_words(*near.method);
    }
    const std::string techniques = TRIPOD_TRY(retrieve(context, retriever, words, thread));
    if (!techniques.empty()) dossier += "\nTechniques that may fit:\n" + techniques;
    if (context.model.settings().profile() != pb::ModelSettings::paper) {
      dossier += advice_on(words, context, thread);
    }
  }
  dossier += frameworks_in(task, context, room / 8);
  dossier += earlier_in(thread, room / 4);
  dossier += question.empty() ? TRIPOD_TRY(facts_for_lead(context, thread.lead(), room))
                              : facts_for_question(task, room);
  return dossier;
}

}  // namespace tripod::agents
