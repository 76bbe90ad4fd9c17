// What every agent works with.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "agents/prompts.h"
#include "knowledge/playbooks.h"
#include "knowledge/techniques.h"
#include "llm/model.h"
#include "proto/task.pb.h"
#include "verdict/verifier.h"

namespace tripod::agents {

// What a worker loads once.
struct Resources {
  // Only an Explorer needs the playbooks, and every scan waits for the Summarizer to start.
  static Result<std::shared_ptr<const Resources>> load(const std::filesystem::path& overrides = {},
                                                       const std::filesystem::path& data_dir = {},
                                                       bool with_playbooks = false);

  Prompts prompts;
  knowledge::Techniques techniques;
  knowledge::Playbooks playbooks;
};

// What one task may use.
struct Context {
  const Resources& resources;
  llm::Model& model;
  const verdict::Ask& ask;
  bool is_native = false;  // The sample is a stand-alone binary.
};

using Work = std::function<Result<>(const Context&, const pb::Task&, pb::TaskResult&)>;

using Handler = std::function<pb::TaskResult(const pb::Task&, const verdict::Ask&, llm::Chat)>;

// Runs `work` for each task, with the model behind its Chat. A failure says whether the backend
// caused it.
Handler task_handler(std::shared_ptr<const Resources> resources, Work work);

// "role:MODEL", as findings and reviews name their authors.
std::string author(std::string_view role, const Context& context);

// Why `reply` could not be used, as a sentence for a report.
std::string unusable(const llm::Reply& reply);

inline constexpr std::string_view kNone = "none";

// One of `words`, or kNone.
llm::Schema choice_or_none(std::span<const std::string_view> words);

}  // namespace tripod::agents
