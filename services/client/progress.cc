#include "client/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdlib>

#include "base/file.h"
#include "client/session.h"
#include "proto/batch.pb.h"

namespace tripod::client {
namespace {

using namespace std::chrono_literals;
using Clock = Progress::Clock;

constexpr auto kFirstDraw = 500ms;
constexpr auto kBetweenDraws = 100ms;
constexpr auto kBetweenLines = 30s;
constexpr auto kRateWindow = 10min;
constexpr std::size_t kBarColumns = 24;
constexpr std::string_view kClearLine = "\r\x1b[K";

constexpr auto kFirstPoll = 20ms;
constexpr auto kSlowestPoll = 1s;
// The wait is at least this many times what the last poll took, so that watching costs little.
constexpr int kPollShare = 20;

bool stderr_is_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(std::string verb)
    : verb_(std::move(verb)),
      on_terminal_(stderr_is_terminal()),
      next_draw_(Clock::now() + (on_terminal_ ? kFirstDraw : kBetweenLines)) {}

Progress::~Progress() { (void)hide(); }

void Progress::update(std::uint64_t done, std::uint64_t total, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  if (!marks_.empty() && now < next_draw_) return;
  marks_.push_back({now, done});
  while (marks_.size() > 2 && marks_[1].time < now - kRateWindow) marks_.pop_front();
  if (now < next_draw_ || done >= total) return;
  next_draw_ = now + (on_terminal_ ? kBetweenDraws : kBetweenLines);
  const std::string figures =
      fmt::format("{} of {}, {}%{}", done, total, done * 100 / total, time_left(total));
  if (!on_terminal_) return Output::note(verb_ + ": " + figures);
  const std::string bar(done * kBarColumns / total, '#');
  std::string line = fmt::format("{} [{:-<{}}] {}", verb_, bar, kBarColumns, figures);
  // A line that wrapped could not be cleared.
  if (line.size() >= columns()) line = (verb_ + ' ' + figures).substr(0, columns() - 1);
  shown_ = write_all(STDERR_FILENO, std::string(kClearLine) + line).has_value();
}

std::unique_lock<std::recursive_mutex> Progress::hide() {
  std::unique_lock lock(mutex_);
  if (std::exchange(shown_, false)) {
    (void)write_all(STDERR_FILENO, kClearLine);
    next_draw_ = {};
  }
  return lock;
}

std::string Progress::time_left(std::uint64_t total) const {
  const Mark& first = marks_.front();
  const Mark& last = marks_.back();
  if (last.done <= first.done) return "";
  const double each = std::chrono::duration<double>(last.time - first.time).count() /
                      static_cast<double>(last.done - first.done);
  const auto seconds =
      static_cast<std::uint64_t>(each * static_cast<double>(total - last.done)) + 1;
  if (seconds < 90) return fmt::format(", {} s left", seconds);
  const std::uint64_t minutes = (seconds + 30) / 60;
  if (minutes < 60) return fmt::format(", {} min left", minutes);
  return fmt::format(", {} h {} min left", minutes / 60, minutes % 60);
}

Result<> watch_batch(Session& session, const std::string& name, Progress& progress,
                     const std::stop_token& stop) {
  pb::BatchesRequest request;
  request.set_name(name);
  TRIPOD_TRY(session.connection());
  for (Clock::duration wait = kFirstPoll;;
       wait = std::min<Clock::duration>(wait * 2, kSlowestPoll)) {
    const auto asked = Clock::now();
    const pb::Batches reply = TRIPOD_TRY(session.ask<pb::Batches>(request));
    const pb::BatchSummary& batch = reply.batches(0);
    if (batch.running() == 0) return {};
    const auto took = Clock::now() - asked;
    progress.update(batch.files() - std::min(batch.files(), batch.running()), batch.files());
    if (!pause(std::clamp<Clock::duration>(took * kPollShare, wait, kBetweenLines), stop))
      return {};
  }
}

bool pause(Clock::duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace tripod::client
