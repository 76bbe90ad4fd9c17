// The agents' system prompts.
#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"

namespace tripod::agents {

// Each is configs/prompts/common.md and then the agent's own file. None holds anything of a sample,
// so that a backend's prefix cache serves it.
struct Prompts {
  // A file in `overrides`/prompts replaces the built-in one of its name. Another .md file there is
  // an error.
  static Result<Prompts> load(const std::filesystem::path& overrides = {});

  std::string manifest;
  std::string explorer;
  std::string question;  // The Explorer's, and then what differs for an analyst's question.
  std::string single;    // For the ablation of domain grounding; it alone lacks common.md.
  std::string reviewer;
  std::string summarizer;
  std::string discovery;  // The gauntlet's two rounds.
  std::string challenge;
};

}  // namespace tripod::agents
