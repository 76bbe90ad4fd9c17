#include "tools/metrics.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "verdict/judge.h"

namespace tripod::tools {
namespace {

struct Ratio {
  double part = 0;
  double whole = 0;

  void add(const Ratio& other, double times = 1) {
    part += other.part * times;
    whole += other.whole * times;
  }
};

// Every figure is a mean of ratios: of one ratio, or for the category's F1 of one for each class.
using Ratios = std::map<std::string, Ratio>;

Ratios one(double part, double whole = 1) { return {{"", {part, whole}}}; }
Ratios count(bool holds) { return one(holds ? 1 : 0); }
double amount(const auto& container) { return static_cast<double>(container.size()); }

std::optional<double> mean(const Ratios& ratios) {
  Ratio total;
  for (const auto& [name, ratio] : ratios) {
    if (ratio.whole > 0) total.add({ratio.part / ratio.whole, 1});
  }
  return total.whole > 0 ? std::optional(total.part / total.whole) : std::nullopt;
}

bool alerts(const Prediction& said) { return verdict::is_alert(said.label); }
bool has_verdict(const Prediction& said) { return said.label != pb::Verdict::no_label; }

double shared(const Names& a, const Names& b) {
  return static_cast<double>(
      std::ranges::count_if(a, [&](const auto& x) { return b.contains(x); }));
}

Ratios category_f1(const Label& truth, const Prediction& said) {
  if (truth.category.empty() || (has_verdict(said) && !alerts(said))) return {};
  // F1 is twice the hits over the labelled plus the predicted.
  Ratios classes{{truth.category, {said.category == truth.category ? 2.0 : 0.0, 1}}};
  if (alerts(said)) classes[said.category].whole += 1;
  return classes;
}

Ratios behaviour_f1(const Label& truth, const Prediction& said) {
  if (!truth.malware || truth.behaviours.empty()) return {};
  return one(2 * shared(truth.behaviours, said.behaviours) /
             (amount(truth.behaviours) + amount(said.behaviours)));
}

Ratios precision(const Label& truth, const Prediction& said) {
  if (!truth.has_techniques) return {};
  Names allowed = truth.also_allowed;
  for (const Names& choices : truth.techniques) allowed.insert(choices.begin(), choices.end());
  return one(shared(said.techniques, allowed), amount(said.techniques));
}

Ratios recall(const Label& truth, const Prediction& said) {
  if (truth.techniques.empty()) return {};
  const auto is_found = [&](const Names& choices) { return shared(choices, said.techniques) > 0; };
  return one(static_cast<double>(std::ranges::count_if(truth.techniques, is_found)),
             amount(truth.techniques));
}

using Score = Ratios (*)(const Label&, const Prediction&);

// Gives each sample with techniques to find the same weight.
template <Score kScore>
Ratios macro(const Label& truth, const Prediction& said) {
  return truth.techniques.empty() ? Ratios() : one(mean(kScore(truth, said)).value_or(0));
}

template <Score kScore>
Ratios pooled(const Case& sample) {
  Ratios total;
  for (const Prediction& said : sample.runs) {
    for (const auto& [name, ratio] : kScore(sample.truth, said)) total[name].add(ratio);
  }
  return total;
}

Ratios accuracy(const Label& truth, const Prediction& said) {
  return count(truth.malware ? alerts(said) : said.label == pb::Verdict::benign);
}
Ratios tpmr(const Label& truth, const Prediction& said) {
  return truth.malware ? count(alerts(said)) : Ratios();
}
Ratios fpcr(const Label& truth, const Prediction& said) {
  return truth.malware ? Ratios() : count(has_verdict(said) && !alerts(said));
}
Ratios tokens(const Label& /*truth*/, const Prediction& said) { return one(said.tokens); }
Ratios cost(const Label& /*truth*/, const Prediction& said) {
  return said.cost ? one(*said.cost) : Ratios();
}

// A sample that never has a technique is left out, or benign apps would pass for stability.
Ratios jaccard_distance(const Case& sample) {
  const auto& runs = sample.runs;
  if (std::ranges::all_of(runs, [](const auto& said) { return said.techniques.empty(); }))
    return {};
  Ratios pairs;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double both = shared(runs[i].techniques, runs[j].techniques);
      const double either = amount(runs[i].techniques) + amount(runs[j].techniques) - both;
      pairs[""].add({either > 0 ? 1 - both / either : 0, 1});
    }
  }
  return pairs;
}

struct Metric {
  const char* name;
  Ratios (*of)(const Case&);
};

constexpr auto kMetrics = std::to_array<Metric>({
    {"accuracy", pooled<accuracy>},
    {"tpmr", pooled<tpmr>},
    {"fpcr", pooled<fpcr>},
    {"behaviour_f1", pooled<behaviour_f1>},
    {"category_f1", pooled<category_f1>},
    {"technique_precision", pooled<precision>},
    {"technique_recall", pooled<recall>},
    {"technique_macro_precision", pooled<macro<precision>>},
    {"technique_macro_recall", pooled<macro<recall>>},
    {"jaccard_distance", jaccard_distance},
    {"tokens", pooled<tokens>},
    {"cost", pooled<cost>},
});

std::optional<double> weighted(const std::vector<Ratios>& clusters,
                               const std::vector<double>& times) {
  Ratios total;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    for (const auto& [name, ratio] : clusters[i]) total[name].add(ratio, times[i]);
  }
  return mean(total);
}

// The percentile bootstrap. The generator's own output is used, since the standard's distributions
// differ between libraries.
void add_interval(const std::vector<Ratios>& clusters, const Bootstrap& bootstrap,
                  pb::Figure& figure) {
  std::mt19937_64 random(bootstrap.seed);
  std::vector<double> values;
  for (std::uint32_t i = 0; i < bootstrap.resamples; ++i) {
    std::vector<double> times(clusters.size());
    for (std::size_t drawn = 0; drawn < clusters.size(); ++drawn)
      ++times[random() % clusters.size()];
    if (const auto value = weighted(clusters, times)) values.push_back(*value);
  }
  if (values.empty()) return;
  std::ranges::sort(values);
  const std::size_t tail = values.size() / 40;
  figure.mutable_interval()->set_low(values[tail]);
  figure.mutable_interval()->set_high(values[values.size() - 1 - tail]);
}

}  // namespace

std::vector<pb::Figure> measure(const std::vector<Case>& cases, const Bootstrap& bootstrap) {
  std::vector<pb::Figure> figures;
  for (const Metric& metric : kMetrics) {
    pb::Figure figure;
    figure.set_name(metric.name);
    std::map<std::size_t, Ratios> by_cluster;
    for (const Case& sample : cases) {
      const Ratios ratios = metric.of(sample);
      if (!mean(ratios)) continue;
      figure.set_samples(figure.samples() + 1);
      for (const auto& [name, ratio] : ratios) by_cluster[sample.cluster][name].add(ratio);
    }
    std::vector<Ratios> clusters;
    clusters.reserve(by_cluster.size());
    for (auto& [number, ratios] : by_cluster) clusters.push_back(std::move(ratios));
    const auto value = weighted(clusters, std::vector<double>(clusters.size(), 1));
    if (!value) continue;
    figure.set_value(*value);
    if (clusters.size() > 1) add_interval(clusters, bootstrap, figure);
    figures.push_back(std::move(figure));
  }
  return figures;
}

}  // namespace tripod::tools
