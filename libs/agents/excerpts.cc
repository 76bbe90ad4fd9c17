#include "agents/excerpts.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "agents/origins.h"
#include "agents/surroundings.h"
#include "base/text.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxMethods = 8;
constexpr std::size_t kMaxLineBytes = 400;
constexpr std::size_t kMostLines = 100;
constexpr std::size_t kFewestLines = 4;
constexpr std::size_t kFavour = 4;
constexpr std::uint32_t kMaxIndent = 8;
constexpr std::size_t kMaxFollowed = 4;
constexpr std::size_t kLinesOfFollowed = 20;
constexpr std::size_t kNearLines = 1;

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

std::optional<int> line_of(const pb::MethodCode& code, std::uint32_t offset) {
  const auto found = std::ranges::find_if(code.lines(), [offset](const pb::CodeLine& line) {
    return !line.structural() &&
           (line.offset() == offset || std::ranges::count(line.folded(), offset) > 0);
  });
  if (found == code.lines().end()) return std::nullopt;
  return found - code.lines().begin();
}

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
    wanted_.push_back({origin_, method, {offset}, {}});
  }
}

void Excerpts::favour(const std::string& method) {
  for (Wanted& wanted : wanted_) wanted.is_favoured |= wanted.method == method;
}

Result<> Excerpts::fetch(const verdict::Ask& ask) {
  for (Wanted& wanted : wanted_) {
    const pb::Answer answer =
        TRIPOD_TRY(ask(query_of(pb::Query::method, wanted.method, wanted.origin)));
    if (!answer.methods().empty()) wanted.code = answer.methods(0);
  }
  std::erase_if(wanted_, [](const Wanted& wanted) { return wanted.code.method().empty(); });
  return {};
}

Result<> Excerpts::follow(const verdict::Ask& ask) {
  std::set<std::string> shown;
  for (const Wanted& wanted : wanted_) shown.insert(wanted.method);
  for (const Wanted& wanted : wanted_) {
    if (followed_.size() >= kMaxFollowed) break;
    const std::vector<std::size_t> distance = distances(wanted.code, wanted.offsets);
    const pb::Answer callees =
        TRIPOD_TRY(ask(query_of(pb::Query::callees, wanted.method, wanted.origin)));
    std::vector<pb::CodePoint> near;
    for (const pb::CodePoint& call : callees.points()) {
      const std::optional<int> line = line_of(wanted.code, call.offset());
      if (line && distance[*line] <= kNearLines && !shown.contains(call.api()))
        near.push_back(call);
    }
    for (pb::MethodCode& code : TRIPOD_TRY(next_methods(near, wanted.origin, ask))) {
      if (followed_.size() < kMaxFollowed && shown.insert(code.method()).second) {
        followed_.push_back(std::move(code));
      }
    }
  }
  return {};
}

llm::Fence Excerpts::show(std::size_t max_bytes) const {
  const std::size_t favour = std::ranges::any_of(wanted_, &Wanted::is_favoured) ? kFavour : 1;
  // Long methods give way first, so that none of them crowds a short one out.
  for (std::size_t lines = kMostLines * favour;; lines = lines * 3 / 4) {
    llm::Fence fence(max_bytes);
    for (const Wanted& wanted : wanted_) {
      const std::size_t share = wanted.is_favoured ? lines : (lines + favour - 1) / favour;
      describe(wanted.code, wanted.offsets, share, fence);
    }
    if (!fence.is_whole() && lines > kFewestLines) continue;
    for (const pb::MethodCode& code : followed_) {
      llm::Fence fuller = fence;
      describe(code, {}, kLinesOfFollowed, fuller);
      if (fuller.is_whole()) fence = std::move(fuller);
    }
    return fence;
  }
}

std::uint32_t Excerpts::offset_shown(const std::string& method, std::uint32_t offset) const {
  const auto wanted = std::ranges::find(wanted_, method, &Wanted::method);
  const std::optional<int> line =
      wanted == wanted_.end() ? std::nullopt : line_of(wanted->code, offset);
  return line ? wanted->code.lines(*line).offset() : offset;
}

void Excerpts::align(pb::CodePoint& point) const {
  point.set_offset(offset_shown(point.method(), point.offset()));
}

void Excerpts::align(pb::Route& route) const { align_all(*route.mutable_path()); }

void Excerpts::align(pb::Flow& flow) const {
  align(*flow.mutable_source());
  align(*flow.mutable_sink());
  align_all(*flow.mutable_steps());
}

void Excerpts::align(pb::MethodFacts& facts) const {
  for (pb::Call& call : *facts.mutable_calls()) align(*call.mutable_at());
  for (pb::StringUse& use : *facts.mutable_strings()) align(*use.mutable_at());
  align_all(*facts.mutable_routes());
}

void Excerpts::align(pb::Evidence& cited) const {
  cited.set_offset(offset_shown(cited.method(), cited.offset()));
  align_all(*cited.mutable_steps());
  if (cited.has_route()) align(*cited.mutable_route());
}

}  // namespace tripod::agents
