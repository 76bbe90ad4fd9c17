#include "coordinator/exposition.h"

#include <fmt/core.h>

namespace tripod::coordinator {

void Histogram::observe(double seconds) {
  for (std::size_t i = 0; i < kSeconds.size(); ++i) at_most_[i] += seconds <= kSeconds[i] ? 1 : 0;
  ++count_;
  sum_ += seconds;
}

void Exposition::head(std::string_view name, std::string_view help, std::string_view type) {
  if (type.empty()) type = name.ends_with("_total") ? "counter" : "gauge";
  text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

void Exposition::add(std::string_view name, std::string_view help, double value) {
  head(name, help);
  text_ += fmt::format("{} {}\n", name, value);
}

void Exposition::add(std::string_view name, std::string_view help, std::string_view label,
                     const std::map<std::string, double>& values) {
  head(name, help);
  for (const auto& [word, value] : values) {
    text_ += fmt::format("{}{{{}=\"{}\"}} {}\n", name, label, word, value);
  }
}

void Exposition::add(std::string_view name, std::string_view help, const Histogram& histogram) {
  head(name, help, "histogram");
  for (std::size_t i = 0; i < Histogram::kSeconds.size(); ++i) {
    text_ += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name, Histogram::kSeconds[i],
                         histogram.at_most_[i]);
  }
  text_ += fmt::format("{0}_bucket{{le=\"+Inf\"}} {1}\n{0}_sum {2}\n{0}_count {1}\n", name,
                       histogram.count_, histogram.sum_);
}

}  // namespace tripod::coordinator
