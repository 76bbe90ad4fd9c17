#include "tools/eval.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "client/session.h"
#include "knowledge/techniques.h"
#include "llm/usage.h"
#include "records/clusters.h"
#include "tools/commands.h"
#include "tools/sample_set.h"
#include "tools/trial.h"
#include "verdict/judge.h"

namespace tripod::tools {
namespace {

enum Path : std::uint8_t { kRules, kPolicy, kModel, kFinal };
constexpr std::array kPathNames = {"rules", "policy", "model", "final"};

constexpr const char* kScope =
    "These figures describe only the samples and labels that were given. They are not accuracy on "
    "real malware unless those samples are real malware.";

bool is_unfinished(const pb::Report& report) {
  return report.analysis() == pb::Report::provisional ||
         report.analysis() == pb::Report::not_reviewed;
}

pb::Verdict::Label label_on(Path path, const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  if (path == kRules) return verdict.rules_label();
  // The model never finished, so the rules' report must not be taken for its work.
  if (is_unfinished(report)) return pb::Verdict::no_label;
  if (path == kPolicy) return verdict.policy_label();
  return path == kModel ? verdict.model_label() : verdict.label();
}

void add_attributions(Path path, const pb::Report& report, Prediction& said) {
  verdict::Findings findings;
  for (const pb::Finding& finding : report.findings()) {
    if (path == kRules && verdict::is_claim(finding)) continue;
    *findings.Add() = finding;
    for (const pb::Technique& technique : finding.techniques())
      said.techniques.insert(technique.id());
    if (finding.severity() > pb::Finding::info && !finding.behaviour().empty()) {
      said.behaviours.insert(finding.behaviour());
    }
  }
  if (path == kModel || path == kFinal) said.category = report.verdict().category();
  if (said.category.empty()) said.category = verdict::category_of(findings);
}

Prediction predict(Path path, const pb::Report& report, const pb::ModelSettings& prices) {
  Prediction said{.label = label_on(path, report)};
  if (verdict::is_alert(said.label)) add_attributions(path, report, said);
  const pb::Usage& usage = path == kRules ? pb::Usage::default_instance() : report.usage();
  said.tokens = static_cast<double>(usage.prompt_tokens()) + usage.completion_tokens();
  said.cost = llm::cost_of(usage, prices);
  if (!said.cost && usage.has_cost()) said.cost = usage.cost();
  return said;
}

void update_ids(Names& ids, const knowledge::Techniques& techniques) {
  for (const std::string& id : std::exchange(ids, {})) ids.insert(techniques.current_id(id));
}

class Evaluator {
 public:
  Evaluator(client::Session& session, const EvalRequest& request)
      : session_(session), request_(request), settings_(session.settings()) {
    pb::ModelSettings& model = *settings_.mutable_model();
    // Each run has a store of its own. This keeps a sample from its variants' replies as well.
    model.set_fresh(true);
    model.set_replay(false);
    if (request.prompt_price && request.completion_price) {
      model.set_prompt_price(*request.prompt_price);
      model.set_completion_price(*request.completion_price);
      model.clear_cached_prompt_price();
    }
    if (request.hide_indicators) model.set_hide_indicators(true);
  }

  Result<> run() {
    if (request_.hide_indicators && !has_model()) {
      return fail("--hide-indicators hides them from a model: give --model-url too");
    }
    TRIPOD_TRY(load());
    for (std::uint32_t number = 0; number < request_.runs; ++number) {
      if (request_.runs > 1)
        client::Output::note(fmt::format("run {} of {}", number + 1, request_.runs));
      TRIPOD_TRY(
          run_trial(settings_, files_, [&](const pb::Report& report) { take(number, report); }));
    }
    if (reports_ == 0) return fail("no sample could be analysed");
    conclude();
    session_.output().record(result_, evaluation_text(result_));
    if (provisional_ > 0) {
      session_.output().error(fmt::format(
          "analyses that the model did not finish, which count as wrong but for the rules: {}",
          provisional_));
    }
    return {};
  }

 private:
  bool has_model() const { return !settings_.model().url().empty(); }

  Result<> load() {
    const auto techniques =
        TRIPOD_TRY(knowledge::Techniques::load(settings_.overrides(), settings_.data_dir()));
    result_.set_attack_version(techniques.attack_version());
    std::vector<Label> labels;
    for (const std::string& file : request_.labels) {
      std::ranges::move(TRIPOD_TRY(read_labels(file)), std::back_inserter(labels));
      result_.add_labels(to_utf8(file));
    }
    for (auto& [label, path] :
         TRIPOD_TRY(find_samples(std::move(labels), request_.paths, settings_.data_dir()))) {
      if (path.empty()) result_.set_not_found(result_.not_found() + 1);
      if (path.empty() && request_.skip_missing) continue;
      if (!path.empty()) files_.push_back(path);
      for (Names& choices : label.techniques) update_ids(choices, techniques);
      update_ids(label.also_allowed, techniques);
      rows_[label.sha256] = likenesses_.size();
      likenesses_.push_back({.family = label.cluster});
      for (const Path each : {kRules, kPolicy, kModel, kFinal}) {
        cases_.at(each).push_back({label, 0, std::vector<Prediction>(request_.runs)});
      }
    }
    return {};
  }

  void take(std::uint32_t run, const pb::Report& report) {
    const auto row = rows_.find(report.sample().sha256());
    if (row == rows_.end()) return;
    ++reports_;
    if (is_unfinished(report)) ++provisional_;
    for (const Path path : {kRules, kPolicy, kModel, kFinal}) {
      cases_.at(path)[row->second].runs[run] = predict(path, report, settings_.model());
    }
    records::Likeness& likeness = likenesses_[row->second];
    likeness.package = report.app().package();
    likeness.permissions = {report.app().permissions().begin(), report.app().permissions().end()};
    likeness.instructions = report.coverage().code().instructions();
    likeness.fingerprint = report.fingerprint();
  }

  void conclude() {
    const std::vector<std::size_t> clusters = records::cluster(likenesses_);
    const auto malware =
        std::ranges::count_if(cases_[kFinal], [](const Case& c) { return c.truth.malware; });
    result_.set_scope(kScope);
    result_.set_samples(clusters.size());
    result_.set_labelled_malware(malware);
    result_.set_labelled_benign(clusters.size() - malware);
    result_.set_clusters(std::ranges::max(clusters) + 1);
    result_.set_runs(request_.runs);
    result_.set_resamples(request_.bootstrap.resamples);
    result_.set_seed(request_.bootstrap.seed);
    if (has_model()) {
      result_.set_model(settings_.model().name().empty() ? "default" : settings_.model().name());
      result_.set_indicators_hidden(settings_.model().hide_indicators());
    }
    for (const Path path : {kRules, kPolicy, kModel, kFinal}) {
      if (path == kModel && !has_model()) continue;
      pb::Evaluation::Path& scored = *result_.add_paths();
      scored.set_name(kPathNames.at(path));
      for (std::size_t row = 0; Case & sample : cases_.at(path)) {
        sample.cluster = clusters[row++];
        scored.set_no_verdict(scored.no_verdict() + std::ranges::count(sample.runs,
                                                                       pb::Verdict::no_label,
                                                                       &Prediction::label));
      }
      for (pb::Figure& figure : measure(cases_.at(path), request_.bootstrap)) {
        *scored.add_figures() = std::move(figure);
      }
    }
  }

  client::Session& session_;
  const EvalRequest& request_;
  pb::Settings settings_;
  std::vector<std::string> files_;
  std::map<std::string, std::size_t> rows_;  // By hash.
  std::vector<records::Likeness> likenesses_;
  std::array<std::vector<Case>, kPathNames.size()> cases_;
  std::size_t reports_ = 0;
  std::size_t provisional_ = 0;
  pb::Evaluation result_;
};

}  // namespace

client::Action eval_command(client::Options& options) {
  auto& request = options.keep<EvalRequest>();
  options.list("PATH", request.paths, "",
               "Apps and directories; by default the files that a TSV names");
  options.list("--labels", request.labels, "FILE", "A MalEval JSON file or a TSV; may be repeated")
      .required();
  options.number("--runs", request.runs, 1U, 100U, "Analyse everything this many times");
  options.flag("--hide-indicators", request.hide_indicators,
               "Keep the lists of indicators from the model");
  options.flag("--skip-missing", request.skip_missing, "Leave out labels whose file is not there");
  options.number("--prompt-price", request.prompt_price, 0.0, 1e9, "Of a million tokens");
  options.number("--completion-price", request.completion_price, 0.0, 1e9, "Likewise");
  options.number("--resamples", request.bootstrap.resamples, 100U, 100'000U,
                 "For the intervals; by default 1000");
  options.number<std::uint64_t>("--seed", request.bootstrap.seed, 0, UINT64_MAX,
                                "For the intervals; by default 1");
  return [&request](client::Session& session) -> Result<> {
    if (request.prompt_price.has_value() != request.completion_price.has_value()) {
      return fail("--prompt-price and --completion-price go together");
    }
    return Evaluator(session, request).run();
  };
}

}  // namespace tripod::tools
