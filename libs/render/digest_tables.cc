#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "proto/batch.pb.h"
#include "render/paths.h"
#include "render/table.h"

namespace tripod::render {
namespace {

using Digest = pb::Digest;
using Kind = Cell::Kind;
using Row = std::vector<Cell>;

constexpr int kNamedFailures = 3;

std::string some(std::uint64_t amount, std::string_view what) {
  return amount == 0 ? "" : fmt::format("{} {}", digits(amount), what);
}

Cell verdict(pb::Verdict::Label label) { return badge(pb::Verdict::Label_Name(label)); }

Row sample_row(const Digest::Entry& entry) {
  const std::string remarks =
      join({remarks_on(entry, entry.category()), entry.seen_before() ? "seen before" : "",
            entry.cluster() == 0 ? "" : fmt::format("cluster {}", entry.cluster())});
  const bool by_findings =
      alerts(entry.label()) && !entry.by_analyst() && !entry.findings().empty();
  const bool explains = entry.label() != pb::Verdict::benign || entry.by_analyst();
  return {verdict(entry.label()),
          app_cell(entry.sha256(), entry.app_label(), entry.package(), entry.name()),
          words(by_findings ? join(entry.findings(), "; ")
                : explains  ? entry.reason()
                            : "",
                remarks),
          {.kind = Kind::kSamples, .samples = {entry.sha256()}},
          number(entry.score())};
}

Row cluster_row(const Digest::Cluster& cluster, int place) {
  return {word(fmt::format("{}.", place)), verdict(cluster.label()), number(cluster.samples()),
          words(join(cluster.packages()), count(cluster.distinct_packages(), "package") + ", " +
                                              count(cluster.distinct_signers(), "signer")),
          samples(cluster.sha256())};
}

Row failure_row(const Digest::Failures& failures) {
  std::vector<std::string> names;
  for (const Digest::Failures::File& file : failures.files()) {
    if (names.size() < kNamedFailures) names.push_back(shorten(file.name(), 2 * kMaxNameBytes));
  }
  if (failures.count() > names.size() && !names.empty()) {
    names.push_back(fmt::format("and {} more", digits(failures.count() - names.size())));
  }
  return {number(failures.count()), words(failures.cause(), join(names))};
}

}  // namespace

Facts digest_facts(const Digest& digest) {
  const Digest::Counts& counts = digest.counts();
  const Digest::Spending& spent = digest.spending();
  return {{"Files",
           digits(digest.batch().files()) +
               around(": ",
                      join({some(counts.analysed(), "analysed"), some(counts.running(), "running"),
                            some(counts.failed(), "failed"), some(counts.cancelled(), "cancelled"),
                            some(counts.skipped(), "skipped (not Android)"),
                            counts.feeds() == 0 ? "" : count(counts.feeds(), "feed"),
                            some(digest.batch().pruned(), "more pruned")}))},
          {"Of the apps", join({some(counts.seen_before(), "seen before"),
                                some(counts.provisional(), "provisional"),
                                some(counts.by_analyst(), "ruled on by an analyst"),
                                some(counts.open_tasks(), "with open tasks")})},
          {"Time", join({around("started ", minute(digest.batch().started())),
                         around("finished ", minute(digest.finished()))})},
          {"Model", spent.model_calls() == 0
                        ? ""
                        : join({count(spent.model_calls(), "call"),
                                count(spent.prompt_tokens() + spent.completion_tokens(), "token"),
                                spent.priced() ? cost(spent.cost()) : ""})}};
}

std::vector<std::pair<std::string, std::uint64_t>> label_counts(const Digest& digest) {
  const Digest::Counts& counts = digest.counts();
  return {{"malicious", counts.malicious()},
          {"suspicious", counts.suspicious()},
          {"unknown", counts.unknown()},
          {"benign", counts.benign()}};
}

std::vector<Table> digest_tables(const Digest& digest, int most_rows) {
  std::vector<Table> tables;
  const auto add = [&](Table table, const auto& items, std::uint64_t total, const auto& row_of) {
    for (int i = 0; i < std::min(items.size(), most_rows); ++i)
      table.rows.push_back(row_of(items[i]));
    table.omitted = std::max<std::uint64_t>(total, items.size()) - table.rows.size();
    tables.push_back(std::move(table));
  };
  const auto most = [](const auto& items) {
    std::uint64_t largest = 0;
    for (const auto& item : items) largest = std::max(largest, item.samples());
    return largest;
  };

  add({"samples", "Samples, the worst first", "", {"Verdict", "App", "Why", "SHA-256", "Score"}},
      digest.samples(), digest.counts().analysed(), sample_row);
  add({"alerts", "What alerted", "", {"Severity", "Finding", "Samples", "Such as"}},
      digest.alerts(), 0, [largest = most(digest.alerts())](const Digest::Alert& alert) -> Row {
        const std::string& severity = pb::Finding::Severity_Name(alert.severity());
        return {badge(severity), words(alert.title(), alert.rule()),
                bar(alert.samples(), largest, severity), samples(alert.examples())};
      });
  add({"techniques", "Techniques", "", {"Id", "Technique", "Samples"}}, digest.techniques(), 0,
      [largest = most(digest.techniques())](const Digest::TechniqueCount& counted) -> Row {
        return {word(counted.technique().id()), words(counted.technique().name()),
                bar(counted.samples(), largest, "plain")};
      });
  add({"unknowns",
       "Unknown, and why",
       "For a sandbox: --unknown-hashes lists them all.",
       {"Samples", "What hides the code", "Such as"}},
      digest.unknowns(), 0, [](const Digest::Unknowns& group) -> Row {
        return {
            number(group.sha256_size()),
            words(join({group.kind() + around(" (", group.packer(), ")"), group.reason()}, ": ")),
            samples(group.sha256())};
      });
  int place = 0;
  add({"clusters",
       "Clusters of nearly the same code",
       "",
       {"Cluster", "Worst", "Samples", "Packages", "Such as"}},
      digest.clusters(), digest.total_clusters(),
      [&](const Digest::Cluster& cluster) { return cluster_row(cluster, ++place); });
  add({"indicators",
       "New indicators",
       "Defanged. No sample from before this batch holds them.",
       {"Worst", "Type", "Value", "Samples", "Such as"}},
      digest.new_indicators(), digest.total_new_indicators(),
      [](const Digest::NewIndicator& found) -> Row {
        return {verdict(found.label()),
                word(found.type()),
                {.kind = Kind::kCode,
                 .text = defang(found.value()),
                 .link = search_path("indicator", found.value())},
                number(found.samples()),
                samples(found.examples())};
      });
  add({"failures", "Failures", "", {"Files", "Cause"}}, digest.failures(),
      digest.total_failure_causes(), failure_row);
  return tables;
}

}  // namespace tripod::render
