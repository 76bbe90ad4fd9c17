// tripod-node: runs workers on this host for a tripodd on another.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/process.h"
#include "base/text.h"
#include "bus/keys.h"
#include "coordinator/flags.h"
#include "coordinator/signals.h"
#include "jobs/versions.h"
#include "node/shift.h"
#include "store/directory.h"

namespace tripod::node {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto kBeat = 500ms;
// tripodd sends a heartbeat each second, so no lease is shorter than this for the node.
constexpr auto kLeastPatience = 5s;
constexpr std::chrono::milliseconds kShortestRest = 100ms;
constexpr std::chrono::milliseconds kLongestRest = 5s;

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return to_utf8(name.data());
}

class Node {
 public:
  explicit Node(pb::Settings settings)
      : settings_(std::move(settings)),
        log_(settings_.log(), "tripod-node"),
        scratch_(fs::path(settings_.data_dir()) / "node.tmp"),
        marker_(fs::path(settings_.data_dir()) / "joined") {}

  Result<> run() {
    TRIPOD_TRY(prepare());
    std::string told;
    for (auto rest = kShortestRest; !stopping_; rest = std::min(rest * 2, kLongestRest)) {
      const auto context = TRIPOD_TRY(bus::make_context(settings_.data_dir()));
      bus::Socket link =
          TRIPOD_TRY(bus::Socket::connect(context, settings_.cluster().join(), keys_, their_key_));
      const std::string why = serve(link);
      if (shift_) {
        rest = kShortestRest;
        told.clear();
      }
      clean_up();
      if (stopping_ || leave_by_) break;
      if (std::exchange(told, why) != why) {
        log_.event("not_joined")
            .warn("tripodd at {}: {}; trying again", settings_.cluster().join(), why);
      }
      bus::Socket::wait({}, rest, {signals_.get()});
      stopping_ = !coordinator::read_signals(signals_.get()).stops.empty();
    }
    log_.event("stopping").info("stopping");
    return {};
  }

 private:
  Result<> prepare() {
    const pb::ClusterSettings& cluster = settings_.cluster();
    if (cluster.join().empty() || cluster.key_file().empty() || cluster.coordinator_key().empty()) {
      return fail("give --join, --key-file and --coordinator-key; 'tripod keygen' makes keys");
    }
    programs_ = TRIPOD_TRY(coordinator::programs_of(cluster));
    if (programs_.empty()) return fail("--stages names no worker to run");
    keys_ = TRIPOD_TRY(bus::read_secret_key(cluster.key_file()));
    their_key_ = TRIPOD_TRY(bus::read_public_key(cluster.coordinator_key()));

    TRIPOD_TRY(store::make_directories(settings_.data_dir()));
    lock_ = TRIPOD_TRY(open_file(fs::path(settings_.data_dir()) / "node.lock", O_RDWR | O_CREAT));
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
      return fail("another tripod-node uses {}; give another --data-dir", settings_.data_dir());
    }
    clean_up();
    signals_ = TRIPOD_TRY(coordinator::catch_signals());

    pb::Join& join = *join_.mutable_join();
    join.set_version(std::string(bus::version()));
    *join.mutable_programs() = TRIPOD_TRY(jobs::stage_versions(sibling_program(""), {}));
    join.set_host(host_name());
    join.set_slots(coordinator::parallel_samples(settings_.daemon()));
    join.set_model_url(settings_.model().url());
    join.set_has_key(!settings_.model().key().empty());
    return {};
  }

  // Nothing outlives a connection: tripodd has given its leases to others, and samples are malware.
  void clean_up() {
    shift_.reset();
    std::error_code ignored;
    fs::remove(marker_, ignored);
    fs::remove_all(scratch_, ignored);
  }

  // Returns why it is over.
  std::string serve(bus::Socket& link) {
    link.send(join_);
    patience_ = std::max<std::chrono::seconds>(
        std::chrono::seconds(settings_.daemon().lease_seconds()), kLeastPatience);
    auto heard = Clock::now();
    for (auto beat = heard + kBeat; !stopping_;) {
      bus::Socket::wait({&link, shift_ ? &shift_->supervisor().socket() : nullptr},
                        std::chrono::ceil<std::chrono::milliseconds>(beat - Clock::now()),
                        {signals_.get()});
      const bool lost = link.lost();
      for (pb::ToNode message; link.receive(message); heard = Clock::now()) {
        const Result<> taken = take(link, std::exchange(message, {}));
        if (!taken) return taken.error().message;
      }
      if (lost) return link.why_lost();
      if (shift_) shift_->supervisor().listen();
      hear_signals(link);
      const auto now = Clock::now();
      if (now - heard > patience_) return fmt::format("it was silent for {} s", patience_.count());
      if (leave_by_ && now >= *leave_by_) break;
      if (shift_ && !leave_by_) shift_->keep_running(programs_);
      if (shift_) shift_->trim();
      if (now < beat) continue;
      // If it was we who stood still, the workers get a beat to show that they are alive.
      const bool on_time = now - std::exchange(beat, now + kBeat) < kBeat;
      if (!shift_) continue;
      if (on_time) shift_->supervisor().expire(now);
      link.send(pb::FromNode());
    }
    return "";
  }

  Result<> take(bus::Socket& link, pb::ToNode message) {
    if (message.has_dismissed()) return fail("it says that this node {}", message.dismissed());
    if (shift_) {
      shift_->take(std::move(message));
    } else if (message.has_joined()) {
      const std::chrono::seconds lease(message.joined().settings().daemon().lease_seconds());
      patience_ = std::max<std::chrono::seconds>(lease, kLeastPatience);
      shift_ = TRIPOD_TRY(Shift::begin(settings_, scratch_, message.joined(), link, log_));
      (void)write_file(marker_, "");
      log_.event("joined").info("joined tripodd at {}", settings_.cluster().join());
    }
    return {};
  }

  void hear_signals(bus::Socket& link) {
    const coordinator::Signals signals = coordinator::read_signals(signals_.get());
    if (signals.child_ended && shift_) shift_->supervisor().reap();
    if (signals.stops.empty()) return;
    stopping_ = !shift_ || leave_by_;
    if (stopping_) return;
    // tripodd dismisses the node once it has all of its results.
    const std::chrono::seconds time(settings_.daemon().drain_seconds());
    log_.event("draining")
        .info("{}: the tasks under way have {} s to finish", signals.stops[0], time.count());
    leave_by_ = Clock::now() + time;
    pb::FromNode message;
    message.set_leaving(true);
    link.send(message);
  }

  const pb::Settings settings_;
  const coordinator::Log log_;
  const fs::path scratch_;
  const fs::path marker_;  // Exists while the node is a member, for a readiness probe.
  std::vector<std::string_view> programs_;
  bus::KeyPair keys_;
  std::string their_key_;
  pb::FromNode join_;
  UniqueFd lock_;
  UniqueFd signals_;

  std::unique_ptr<Shift> shift_;
  std::chrono::seconds patience_{};
  std::optional<Clock::time_point> leave_by_;
  bool stopping_ = false;
};

}  // namespace
}  // namespace tripod::node

int main(int argc, char** argv) {
  using namespace tripod;
  coordinator::DaemonFlags flags(coordinator::DaemonFlags::kNode);
  if (const std::optional<int> status = flags.parse(argc, argv)) return *status;
  const Result<> served = flags.load().and_then(
      [](const pb::Settings& settings) { return node::Node(settings).run(); });
  if (!served) fmt::print(stderr, "tripod-node: {}\n", printable(served.error().message));
  return served ? 0 : 2;
}
