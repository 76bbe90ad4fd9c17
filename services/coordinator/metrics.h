// The figures that Prometheus is given. Each costs a few reads, however large the store is.
#pragma once

#include <chrono>

#include "coordinator/exposition.h"
#include "coordinator/webhook.h"

namespace tripod::coordinator {

class Metrics {
 public:
  explicit Metrics(Office office) : office_(std::move(office)) {}

  Result<> notice(const store::Batch& batch, const store::ReportChange& change);

  Result<std::string> text(const pb::WebhookStatus& webhook) const;

  std::chrono::system_clock::time_point started() const { return started_; }

 private:
  Office office_;
  std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
  std::map<pb::Verdict::Label, double> first_verdicts_;
  Histogram waits_;
};

}  // namespace tripod::coordinator
