// The figures of one decision path. docs/figures.md defines each.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "proto/report.pb.h"
#include "proto/tools.pb.h"
#include "tools/labels.h"

namespace tripod::tools {

// What one path said of one sample in one run. All but the usage is empty unless it alerts.
struct Prediction {
  pb::Verdict::Label label = pb::Verdict::no_label;  // no_label: there is no report.
  std::string category;
  Names behaviours;
  Names techniques;
  double tokens = 0;
  std::optional<double> cost;
};

struct Case {
  Label truth;
  std::size_t cluster = 0;  // Dense, from 0.
  std::vector<Prediction> runs;
};

struct Bootstrap {
  std::uint32_t resamples = 1000;
  std::uint64_t seed = 1;
};

// The figures that the labels allow, each pooled over the runs. Intervals resample whole clusters.
std::vector<pb::Figure> measure(const std::vector<Case>& cases, const Bootstrap& bootstrap);

}  // namespace tripod::tools
