#include "node/depot.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"

namespace tripod::node {
namespace {

// Copies that nobody holds are kept for a model's questions, which come one after another.
constexpr std::size_t kMostIdle = 16;
constexpr std::uint64_t kMostIdleBytes = std::uint64_t{512} << 20;
constexpr std::chrono::minutes kLongestIdle(30);

}  // namespace

void Depot::hold(const std::string& sha256, Arrived arrived) {
  Copy& copy = copies_[sha256];
  ++copy.holders;
  if (copy.whole) return arrived(nullptr);
  copy.waiting.push_back(std::move(arrived));
  if (copy.file) return;
  Result<UniqueFd> file = open_file(path(sha256), O_WRONLY | O_CREAT | O_TRUNC);
  if (!file) return settle(sha256, copy, pb::Failure::disk, tl::unexpected(file.error()));
  copy.file = *std::move(file);
  copy.size = 0;
  ask(sha256, copy);
}

void Depot::release(const std::string& sha256, bool unfinished) {
  Copy& copy = copies_.at(sha256);
  --copy.holders;
  copy.unfinished = unfinished;
  copy.used = Clock::now();
}

void Depot::ask(const std::string& sha256, const Copy& copy) {
  pb::Piece wanted;
  wanted.set_sha256(sha256);
  wanted.set_offset(copy.size);
  fetch_(wanted);
}

void Depot::take(const pb::Piece& piece) {
  const auto found = copies_.find(piece.sha256());
  if (found == copies_.end() || !found->second.file) return;
  Copy& copy = found->second;
  if (!piece.error().empty()) {
    return settle(piece.sha256(), copy, pb::Failure::internal, fail("{}", piece.error()));
  }
  const Result<> written = write_all(copy.file.get(), piece.data());
  copy.size += piece.data().size();
  if (written && !piece.last()) return ask(piece.sha256(), copy);
  settle(piece.sha256(), copy, pb::Failure::disk, written);
}

void Depot::settle(const std::string& sha256, Copy& copy, pb::Failure::Cause cause,
                   const Result<>& how) {
  copy.file = {};
  copy.whole = how.has_value();
  pb::Failure failure;
  if (!how) {
    unlink(path(sha256).c_str());
    failure.set_cause(cause);
    failure.set_message(to_utf8("cannot copy the sample to the node: " + how.error().message));
    // The room may be that of copies which nobody needs.
    for (auto& [name, other] : copies_) other.used = {};
  }
  for (const Arrived& arrived : std::exchange(copy.waiting, {})) arrived(how ? nullptr : &failure);
}

void Depot::trim() {
  std::vector<decltype(copies_)::iterator> idle;
  for (auto at = copies_.begin(); at != copies_.end(); ++at) {
    if (at->second.holders == 0 && !at->second.file) idle.push_back(at);
  }
  std::ranges::sort(idle, std::greater(), [](const auto& at) { return at->second.used; });
  std::size_t kept = 0;
  std::uint64_t bytes = 0;
  for (const auto& at : idle) {
    const Copy& copy = at->second;
    const bool is_fresh =
        copy.whole && copy.used != Clock::time_point() && Clock::now() - copy.used < kLongestIdle;
    if (is_fresh && copy.unfinished) continue;
    bytes += copy.size;
    if (is_fresh) ++kept;
    // The latest stays even if it is large.
    if (is_fresh && kept <= kMostIdle && (kept == 1 || bytes <= kMostIdleBytes)) continue;
    unlink(path(at->first).c_str());
    copies_.erase(at);
  }
}

}  // namespace tripod::node
