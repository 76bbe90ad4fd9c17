#include "client/shard_option.h"

#include <charconv>

#include "base/split.h"
#include "base/trim.h"

namespace tripod::client {
namespace {

std::optional<std::uint32_t> number(std::string_view text) {
  text = trim(text);
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace

Result<pb::Shard> parse_shard(std::string_view typed, const Environment& environment) {
  const auto variable = [&](const char* name) {
    const auto found = environment.find(name);
    return number(found != environment.end() ? std::string_view(found->second) : "");
  };
  const auto [first, second] = split_once(typed, "/");
  std::optional<std::uint32_t> index = number(first);
  std::optional<std::uint32_t> count = number(second);
  if (trim(first) == "auto") {
    if (const auto task = variable("SLURM_ARRAY_TASK_ID")) {
      // With N given, a task that is run again by itself must keep its shard.
      index = task;
      if (second.empty()) {
        count = variable("SLURM_ARRAY_TASK_COUNT");
        const std::uint32_t lowest = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
        if (!count || lowest > 1 || variable("SLURM_ARRAY_TASK_MAX") != lowest + *count - 1) {
          return fail("the Slurm array must run from 0 or 1 without gaps; or give auto/N");
        }
        index = *task - lowest;
      }
    } else if (index = variable("JOB_COMPLETION_INDEX"); !index) {
      return fail("'auto' needs SLURM_ARRAY_TASK_ID or JOB_COMPLETION_INDEX, and neither is set");
    } else if (second.empty()) {
      return fail("Kubernetes does not tell a pod how many there are; give auto/N");
    }
  }
  if (!index || !count || *count == 0)
    return fail("'{}' is not I/N, such as 0/4, nor auto or auto/N", typed);
  if (*index >= *count) {
    return fail("there is no shard {}: the {} shards are numbered from 0 to {}", *index, *count,
                *count - 1);
  }
  pb::Shard shard;
  shard.set_index(*index);
  shard.set_count(*count);
  return shard;
}

}  // namespace tripod::client
