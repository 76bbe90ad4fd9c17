#include "coordinator/spool.h"

#include "base/text.h"
#include "extractor/admission.h"
#include "store/disk.h"
#include "store/samples.h"
#include "store/timestamp.h"

namespace tripod::coordinator {
namespace {

// Files taken and not yet released. The rest of a large drop waits where it is.
constexpr std::size_t kMaxHeld = 256;

bool still_has(int fd, const Stamp& stamp) {
  struct stat status{};
  return fstat(fd, &status) == 0 && Stamp::of(status) == stamp;
}

// Copying programs set the modification time back, but cannot set this one.
std::string arrival_time(const struct stat& status) {
  return store::timestamp(std::chrono::system_clock::from_time_t(status.st_ctim.tv_sec) +
                          std::chrono::nanoseconds(status.st_ctim.tv_nsec));
}

}  // namespace

Spool::Spool(const pb::Settings& settings, std::function<void(const std::string&)> warn)
    : settings_(settings),
      settle_(settings.daemon().spool_settle_seconds()),
      grace_(settings.daemon().spool_grace_seconds()),
      warn_(std::move(warn)),
      files_(settings.spool(), settings.data_dir()) {}

void Spool::look(Time now) {
  const auto listed = files_.list();
  const bool was_unreadable = std::exchange(unreadable_, !listed);
  if (!listed) {
    if (!was_unreadable) warn_(listed.error().message);
    return;
  }
  looked_ = now;
  std::erase_if(entries_, [&](const auto& entry) { return !listed->contains(entry.first); });
  for (const auto& [name, status] : *listed) {
    const auto [at, is_new] = entries_.try_emplace(name);
    if (is_new || Stamp::of(at->second.status) != Stamp::of(status)) at->second = {status, now};
    at->second.status = status;
  }
}

void Spool::take(const std::function<void(Arrival)>& arrived, const std::stop_token& stop) {
  // Bulk work is paused then, and says so.
  if (!store::check_reserve(settings_)) return;
  for (auto& [name, entry] : entries_) {
    if (held_ >= kMaxHeld || stop.stop_requested()) return;
    if (entry.taken || looked_ - entry.since < (entry.patient ? grace_ : settle_)) continue;
    if (std::optional<Arrival> arrival = consider(name, entry, stop)) {
      entry.taken = true;
      ++held_;
      arrived(*std::move(arrival));
    }
  }
}

std::optional<Arrival> Spool::consider(const std::string& name, Entry& entry,
                                       const std::stop_token& stop) {
  const Stamp stamp = Stamp::of(entry.status);
  const auto refuse = [&](const std::string& reason) {
    entry.taken = true;
    dismiss(name, stamp, reason);
    return std::nullopt;
  };
  if (S_ISLNK(entry.status.st_mode)) return refuse("a symbolic link, which is not followed");
  if (!S_ISREG(entry.status.st_mode)) return refuse("not a regular file");

  const Result<UniqueFd> file = files_.open(name);
  if (!entry.patient && (!file || looks_unfinished(file->get(), stamp.size))) {
    entry.patient = true;
    return std::nullopt;
  }
  if (!file) return refuse(file.error().message);
  if (is_being_written(file->get()) || !still_has(file->get(), stamp)) return std::nullopt;
  if (const Result<> fits = extractor::check_size(file->get(), settings_.extractor()); !fits) {
    return refuse(fits.error().message);
  }
  const Result<store::StoredSample> stored =
      store::check_reserve(settings_, stamp.size).and_then([&] {
        return store::add_sample(settings_.data_dir(), file->get(), stop);
      });
  if (!stored) {
    warn_(fmt::format("{} stays for now: {}", name, stored.error().message));
    entry = {.status = entry.status, .since = looked_, .patient = true};
    return std::nullopt;
  }
  if (!still_has(file->get(), stamp)) return std::nullopt;

  Arrival arrival{name, stamp};
  arrival.submission.set_sha256(stored->sha256);
  arrival.submission.set_bulk(true);
  arrival.submission.mutable_sighting()->set_name(to_utf8(name));
  arrival.submission.mutable_sighting()->set_time(arrival_time(entry.status));
  return arrival;
}

void Spool::release(const Arrival& arrival, const std::string& reason) {
  --held_;
  const Result<UniqueFd> file = files_.open(arrival.name);
  if (file && is_being_written(file->get())) {
    entries_.erase(arrival.name);
  } else {
    dismiss(arrival.name, arrival.stamp, reason);
  }
}

void Spool::dismiss(const std::string& name, const Stamp& stamp, const std::string& reason) {
  if (!reason.empty()) warn_(fmt::format("{} is rejected: {}", name, reason));
  const Result<> gone =
      reason.empty() ? files_.remove(name, stamp) : files_.reject(name, stamp, reason);
  if (gone) {
    // A file with the same name and stamp, such as a new hard link, is a new arrival.
    if (const auto at = entries_.find(name); at != entries_.end()) at->second.status = {};
  } else {
    warn_(fmt::format("{} stays: {}", name, gone.error().message));
  }
}

}  // namespace tripod::coordinator
