#include "coordinator/spool_watcher.h"

#include <unistd.h>

#include <condition_variable>

namespace tripod::coordinator {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration kPeriod = std::chrono::milliseconds(250);
// Listing a huge or distant directory may take up one part in this many of the time.
constexpr int kRestRatio = 20;

}  // namespace

Result<> prepare_spool(const pb::Settings& settings) {
  const fs::path spool = settings.spool();
  std::error_code error;
  fs::create_directories(spool, error);
  if (error) return fail("the spool {}: {}", spool.native(), error.message());
  if (access(spool.c_str(), R_OK | X_OK) != 0) return fail_errno("the spool " + spool.native());
  // Taking files from these would empty the store.
  const fs::path within = fs::relative(spool, settings.data_dir(), error);
  for (const char* ours : {".", "samples", "store", "run"}) {
    if (!within.empty() && *within.begin() == ours) {
      return fail("the spool {} holds Tripod's own data; give it a directory of its own",
                  spool.native());
    }
  }
  return {};
}

SpoolWatcher::SpoolWatcher(const pb::Settings& settings, const Log& log)
    : spool_(settings, [log](const std::string& text) { log.warn("spool: {}", text); }),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void SpoolWatcher::watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (true) {
    for (const auto& [arrival, reason] : releases_.take()) spool_.release(arrival, reason);
    if (stop.stop_requested()) return;
    const auto start = Clock::now();
    spool_.look(start);
    const auto rest = std::max(kPeriod, (Clock::now() - start) * kRestRatio);
    spool_.take([&](Arrival arrival) { arrivals_.post(std::move(arrival)); }, stop);
    stopped.wait_for(lock, stop, rest, [] { return false; });
  }
}

}  // namespace tripod::coordinator
