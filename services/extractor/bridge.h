// The fixed bridge from a Query to an outside tool. Nothing that a model wrote reaches a command:
// the method is first looked up in the sample, and the command is filled in from what is found.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <set>

#include "extractor/child.h"

namespace tripod::extractor {

// Threads may share it.
class Bridge {
 public:
  // Puts an ordinary Query to the sample's child.
  using Ask = std::function<pb::Answer(const pb::Query&)>;

  explicit Bridge(pb::ExtractorSettings settings) : settings_(std::move(settings)) {}

  static bool serves(const pb::Query& query) {
    return query.kind() == pb::Query::tools || query.kind() == pb::Query::tool_code;
  }

  // `sample` tells one sample from another. If the tool fails on a method, that is its `problem`.
  // The Query `tools` with a tool's name gives that one, and first tries whether it runs here.
  pb::Answer answer(const std::string& sample, const pb::Query& query, const Ask& ask);

 private:
  // One run of a tool, kept so that its output can serve many Queries, or its failure be told
  // again.
  struct Run {
    std::string key;
    std::mutex mutex;
    std::unique_ptr<Child> reader;
    std::string problem;  // If there is a reader too, it has what was listed all the same.
    std::atomic<std::uint64_t> bytes = 0;
  };

  Result<pb::Answer> respond(const std::string& sample, const pb::Query& query, const Ask& ask);
  pb::ToolInfo tried(const pb::OutsideTool& tool);
  std::shared_ptr<Run> run_for(const std::string& key);
  Result<> start(const pb::OutsideTool& tool, const UniqueFd& input, Run& run) const;
  Result<pb::MethodCode> list(const std::string& sample, pb::OutsideTool tool,
                              const pb::MethodCode& ours, const pb::Query& query, const Ask& ask);

  const pb::ExtractorSettings settings_;
  std::mutex mutex_;
  std::deque<std::shared_ptr<Run>> runs_;  // The most recently used first.
  std::mutex trial_mutex_;
  std::set<std::string> working_;  // The tools that have passed their trial.
};

}  // namespace tripod::extractor
