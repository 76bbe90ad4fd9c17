#include "agents/excerpts.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxMethods = 8;
constexpr std::size_t kTypicalLineBytes = 50;
constexpr std::size_t kFewestLines = 12;
constexpr std::uint32_t kMaxIndent = 8;

// For each line, how many lines away the nearest one in focus is.
std::vector<std::size_t> distances(const pb::MethodCode& code,
                                   const std::set<std::uint32_t>& focus) {
  const auto size = static_cast<std::size_t>(code.lines_size());
  std::vector<std::size_t> distance(size, size);
  if (size == 0) return distance;
  for (const std::uint32_t offset : focus) {
    const auto gap = [offset](const pb::CodeLine& line) -> std::uint32_t {
      if (line.structural()) return std::numeric_limits<std::uint32_t>::max();
      if (std::ranges::count(line.folded(), offset) > 0) return 0;
      return std::max(line.offset(), offset) - std::min(line.offset(), offset);
    };
    distance[std::ranges::min_element(code.lines(), {}, gap) - code.lines().begin()] = 0;
  }
  for (std::size_t i = 1; i < size; ++i) distance[i] = std::min(distance[i], distance[i - 1] + 1);
  for (std::size_t i = size - 1; i > 0; --i) {
    distance[i - 1] = std::min(distance[i - 1], distance[i] + 1);
  }
  return distance;
}

}  // namespace

void describe(const pb::MethodCode& code, const std::set<std::uint32_t>& focus,
              std::size_t max_lines, llm::Fence& fence) {
  fence.line("method {}", code.method());
  if (!code.declaration().empty()) fence.line("  {}", code.declaration());
  if (!code.problem().empty()) fence.line("  unreadable: {}", code.problem());

  const std::vector<std::size_t> distance = distances(code, focus);
  std::vector<int> shown(distance.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::sort(shown, {}, [&distance](int i) { return std::pair(distance[i], i); });
  shown.resize(std::min(shown.size(), max_lines));
  std::ranges::sort(shown);

  int next = 0;
  const auto skip_to = [&](int i) {
    if (i > next) fence.line("  ... {} lines from offset {}", i - next, code.lines(next).offset());
    next = i + 1;
  };
  for (const int i : shown) {
    skip_to(i);
    const pb::CodeLine& line = code.lines(i);
    // A line such as "} else {" only borrows its offset, and must not be cited.
    fence.line("  {} {}{}", line.structural() ? " " : fmt::format("{}:", line.offset()),
               std::string(std::min(line.depth(), kMaxIndent), ' '), line.text());
  }
  skip_to(code.lines_size());
}

void Excerpts::add(const std::string& method, std::uint32_t offset) {
  if (method.empty()) return;
  const auto found = std::ranges::find(wanted_, method, &Wanted::method);
  if (found != wanted_.end()) {
    found->offsets.insert(offset);
  } else if (wanted_.size() < kMaxMethods) {
    wanted_.push_back({method, {offset}});
  }
}

Result<llm::Fence> Excerpts::fetch(const verdict::Ask& ask, const std::string& origin,
                                   std::size_t max_bytes) const {
  llm::Fence fence(max_bytes);
  for (const auto& [method, offsets] : wanted_) {
    pb::Query query;
    query.set_kind(pb::Query::method);
    query.set_subject(method);
    query.set_origin(origin);
    const pb::Answer answer = TRIPOD_TRY(ask(query));
    const std::size_t share = max_bytes / wanted_.size() / kTypicalLineBytes;
    if (!answer.methods().empty()) {
      describe(answer.methods(0), offsets, std::max(share, kFewestLines), fence);
    }
  }
  return fence;
}

}  // namespace tripod::agents
