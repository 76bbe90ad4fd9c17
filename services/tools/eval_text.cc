#include <algorithm>
#include <array>

#include "base/text.h"
#include "render/words.h"
#include "tools/eval.h"

namespace tripod::tools {
namespace {

struct Row {
  std::string_view name;
  std::string_view title;
  double scale = 100;
  int decimals = 1;
};

constexpr auto kRows = std::to_array<Row>({
    {"accuracy", "Labels right, %"},
    {"tpmr", "TPMR, %"},
    {"fpcr", "FPCR, %"},
    {"behaviour_f1", "B-F1, %"},
    {"category_f1", "Category F1, %"},
    {"technique_precision", "Technique precision, %"},
    {"technique_macro_precision", "  by sample"},
    {"technique_recall", "Technique recall, %"},
    {"technique_macro_recall", "  by sample"},
    {"jaccard_distance", "Jaccard distance, %"},
    {"tokens", "Tokens a sample", 1, 0},
    {"cost", "Cost a sample", 1, 4},
});

std::string cell(const Row& row, const pb::Evaluation::Path& path) {
  const auto figure = std::ranges::find(path.figures(), row.name, &pb::Figure::name);
  if (figure == path.figures().end()) return "-";
  const auto number = [&](double value) {
    return fmt::format("{:.{}f}", value * row.scale, row.decimals);
  };
  if (!figure->has_interval()) return number(figure->value());
  return fmt::format("{} ({}-{})", number(figure->value()), number(figure->interval().low()),
                     number(figure->interval().high()));
}

std::string table(const pb::Evaluation& evaluation) {
  std::vector<std::string> lines(kRows.size() + 2);
  for (std::size_t i = 0; i < kRows.size(); ++i) lines[i + 1] = kRows.at(i).title;
  lines.back() = "No verdict";
  for (const pb::Evaluation::Path& path : evaluation.paths()) {
    const std::size_t width = std::ranges::max(lines, {}, &std::string::size).size() + 2;
    for (std::string& line : lines) line.resize(width, ' ');
    lines.front() += path.name();
    for (std::size_t i = 0; i < kRows.size(); ++i) lines[i + 1] += cell(kRows.at(i), path);
    lines.back() += std::to_string(path.no_verdict());
  }
  return render::join(lines, "\n");
}

}  // namespace

std::string evaluation_text(const pb::Evaluation& evaluation) {
  return fmt::format(
      "Labels   {}\n"
      "Samples  {}: {} labelled to alert and {} not to, in {}{}\n"
      "Set-up   {}{}, ATT&CK Mobile {}, {}\n\n{}\n\n"
      "In brackets: 95% intervals from {} resamples of the clusters, seed {}.\n"
      "A dash: the labels, runs or prices do not give the figure.\n{}\n",
      printable(render::join(evaluation.labels())), evaluation.samples(),
      evaluation.labelled_malware(), evaluation.labelled_benign(),
      render::count(evaluation.clusters(), "cluster"),
      evaluation.not_found() == 0
          ? ""
          : "; " + render::count(evaluation.not_found(), "labelled file") + " not found",
      evaluation.model().empty() ? "no model" : "model " + printable(evaluation.model()),
      evaluation.indicators_hidden() ? " with indicators hidden" : "",
      printable(evaluation.attack_version()), render::count(evaluation.runs(), "run"),
      table(evaluation), evaluation.resamples(), evaluation.seed(), evaluation.scope());
}

}  // namespace tripod::tools
