#include "llm/usage.h"

#include <algorithm>

namespace tripod::llm {

void add_usage(pb::Usage& total, const pb::Usage& more) {
  const auto sum = [](std::uint64_t a, std::uint64_t b) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(a + b, UINT32_MAX));
  };
  total.set_model_calls(sum(total.model_calls(), more.model_calls()));
  total.set_prompt_tokens(sum(total.prompt_tokens(), more.prompt_tokens()));
  total.set_completion_tokens(sum(total.completion_tokens(), more.completion_tokens()));
  total.set_cached_prompt_tokens(sum(total.cached_prompt_tokens(), more.cached_prompt_tokens()));
  total.set_replayed_calls(sum(total.replayed_calls(), more.replayed_calls()));
  total.set_replayed_tokens(sum(total.replayed_tokens(), more.replayed_tokens()));
  if (more.has_cost()) total.set_cost(total.cost() + more.cost());
  if (!more.transcript().empty()) total.set_transcript(more.transcript());
}

std::optional<double> cost_of(const pb::Usage& usage, const pb::ModelSettings& prices) {
  if (!prices.has_prompt_price() || !prices.has_completion_price()) return std::nullopt;
  const double cached = std::min(usage.cached_prompt_tokens(), usage.prompt_tokens());
  const double cached_price =
      prices.has_cached_prompt_price() ? prices.cached_prompt_price() : prices.prompt_price();
  return ((usage.prompt_tokens() - cached) * prices.prompt_price() + cached * cached_price +
          usage.completion_tokens() * prices.completion_price()) /
         1e6;
}

pb::ModelSettings analysis_profile(pb::ModelSettings settings) {
  settings.clear_key();
  settings.clear_timeout_seconds();
  settings.clear_prompt_price();
  settings.clear_cached_prompt_price();
  settings.clear_completion_price();
  settings.clear_daily_tokens();
  settings.clear_parallel_requests();
  settings.clear_fresh();
  settings.clear_replay();
  return settings;
}

}  // namespace tripod::llm
