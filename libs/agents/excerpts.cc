#include "agents/excerpts.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/text.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxMethods = 8;
constexpr std::size_t kMaxLineBytes = 400;
constexpr std::size_t kMostLines = 100;
constexpr std::size_t kFewestLines = 4;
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
               std::string(std::min(line.depth(), kMaxIndent), ' '),
               shorten(line.text(), kMaxLineBytes));
  }
  skip_to(code.lines_size());
}

void Excerpts::add(const std::string& method, std::uint32_t offset) {
  if (method.empty()) return;
  const auto found = std::ranges::find_if(wanted_, [&](const Wanted& wanted) {
    return wanted.method == method && wanted.origin == origin_;
  });
  if (found != wanted_.end()) {
    found->offsets.insert(offset);
  } else if (wanted_.size() < kMaxMethods) {
    wanted_.push_back({origin_, method, {offset}});
  }
}

Result<llm::Fence> Excerpts::fetch(const verdict::Ask& ask, std::size_t max_bytes) const {
  std::vector<std::pair<pb::MethodCode, const Wanted*>> found;
  for (const Wanted& wanted : wanted_) {
    pb::Query query;
    query.set_kind(pb::Query::method);
    query.set_subject(wanted.method);
    query.set_origin(wanted.origin);
    const pb::Answer answer = TRIPOD_TRY(ask(query));
    if (!answer.methods().empty()) found.emplace_back(answer.methods(0), &wanted);
  }
  // Long methods give way first, so that none of them crowds a short one out.
  for (std::size_t lines = kMostLines;; lines = lines * 3 / 4) {
    llm::Fence fence(max_bytes);
    for (const auto& [code, wanted] : found) describe(code, wanted->offsets, lines, fence);
    if (fence.is_whole() || lines <= kFewestLines) return fence;
  }
}

}  // namespace tripod::agents
