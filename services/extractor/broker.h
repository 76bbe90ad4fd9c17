// The extractor's tasks and Queries, each handed to a confined child. Nothing here parses a sample.
#pragma once

#include "extractor/bridge.h"
#include "extractor/pool.h"
#include "extractor/yara.h"

namespace tripod::extractor {

// Threads may share it.
class Broker {
 public:
  Broker(const ChildPlan& samples, const ChildPlan& feeds, std::filesystem::path data_dir,
         std::optional<YaraRules> yara = {});

  pb::TaskResult run(const pb::Task& task);
  pb::Answer answer(const std::string& sample_path, const pb::Query& query);

 private:
  Outcome<pb::TaskResult> extract(const pb::Task& task);
  Outcome<pb::TaskResult> unpack_page(const pb::UnpackTask& task);

  Pool samples_;
  Pool feeds_;
  Bridge bridge_;
  std::filesystem::path data_dir_;
  std::optional<YaraRules> yara_;
};

}  // namespace tripod::extractor
