#include "store/disk.h"

#include <sys/statvfs.h>

#include <algorithm>
#include <ctime>

#include "proto/store.pb.h"

namespace tripod::store {
namespace {

// By the day's number, modulo kDaysKept.
constexpr Table<pb::DiskMark> kMarks{'8'};

constexpr std::int64_t kDaysKept = 14;
constexpr std::int64_t kDay = 24 * 60 * 60;
constexpr std::uint64_t kLargestDefaultReserve = 1 << 30;
constexpr std::uint64_t kDefaultReserveShare = 50;

Result<pb::Disk> measure(const std::filesystem::path& data_dir, std::uint64_t reserve_mib) {
  struct statvfs system{};
  if (statvfs(data_dir.c_str(), &system) != 0) return fail_errno(data_dir.native());
  pb::Disk disk;
  disk.set_free_bytes(system.f_bavail * system.f_frsize);
  disk.set_total_bytes(system.f_blocks * system.f_frsize);
  disk.set_reserve_bytes(reserve_mib != 0 ? reserve_mib << 20
                                          : std::min(kLargestDefaultReserve,
                                                     disk.total_bytes() / kDefaultReserveShare));
  return disk;
}

}  // namespace

Result<> check_reserve(const pb::Settings& settings, std::uint64_t more_bytes) {
  const pb::Disk disk =
      TRIPOD_TRY(measure(settings.data_dir(), settings.retention().reserve_mib()));
  // Some network file systems report no size.
  if (disk.total_bytes() == 0 || disk.free_bytes() >= disk.reserve_bytes() + more_bytes) return {};
  return fail(
      "the disk of {} is full: {} MiB are free, and {} MiB are kept in reserve; make room, run "
      "'tripod prune', or lower retention.reserve_mib",
      settings.data_dir(), disk.free_bytes() >> 20, disk.reserve_bytes() >> 20);
}

Result<pb::Disk> disk_status(const Store& store, const pb::Settings& settings) {
  pb::Disk disk = TRIPOD_TRY(measure(store.data_dir(), settings.retention().reserve_mib()));
  const std::int64_t now = std::time(nullptr);
  pb::DiskMark oldest;
  oldest.set_seconds(now + 1);
  for (const auto& [day, mark] : TRIPOD_TRY(store.scan(kMarks, {}))) {
    if (mark.seconds() > now - kDaysKept * kDay && mark.seconds() < oldest.seconds()) oldest = mark;
  }
  if (oldest.free_bytes() <= disk.free_bytes()) return disk;
  // One night's batch is a day's worth, however quickly it came.
  const double days = std::max(1.0, static_cast<double>(now - oldest.seconds()) / kDay);
  const double rate = static_cast<double>(oldest.free_bytes() - disk.free_bytes()) / days;
  const std::uint64_t room = disk.free_bytes() - std::min(disk.free_bytes(), disk.reserve_bytes());
  disk.set_bytes_per_day(static_cast<std::uint64_t>(rate));
  disk.set_days_left(static_cast<double>(room) / rate);
  return disk;
}

Result<> mark_disk(Batch& batch) {
  const std::int64_t now = std::time(nullptr);
  const std::string key = std::to_string(now / kDay % kDaysKept);
  pb::DiskMark mark = TRIPOD_TRY(batch.get(kMarks, key));
  if (mark.seconds() / kDay == now / kDay) return {};
  const Result<pb::Disk> disk = measure(batch.store().data_dir(), 0);
  // An estimate is not worth a sample.
  if (!disk) return {};
  mark.set_seconds(now);
  mark.set_free_bytes(disk->free_bytes());
  batch.put(kMarks, key, mark);
  return {};
}

}  // namespace tripod::store
