#include "store/disk.h"

#include <algorithm>
#include <ctime>

#include "proto/store.pb.h"

namespace tripod::store {
namespace {

constexpr std::int64_t kDaysKept = 14;
constexpr std::int64_t kDay = 24 * 60 * 60;

}  // namespace

Result<pb::Disk> disk_status(const Store& store, const pb::Settings& settings) {
  pb::Disk disk = TRIPOD_TRY(measure_disk(store.data_dir(), settings.retention().reserve_mib()));
  const std::int64_t now = std::time(nullptr);
  pb::DiskMark oldest;
  oldest.set_seconds(now + 1);
  for (const auto& [day, mark] : TRIPOD_TRY(store.scan(kDiskMarks, {}))) {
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
  pb::DiskMark mark = TRIPOD_TRY(batch.get(kDiskMarks, key));
  if (mark.seconds() / kDay == now / kDay) return {};
  const Result<pb::Disk> disk = measure_disk(batch.store().data_dir(), 0);
  // An estimate is not worth a sample.
  if (!disk) return {};
  mark.set_seconds(now);
  mark.set_free_bytes(disk->free_bytes());
  batch.put(kDiskMarks, key, mark);
  return {};
}

}  // namespace tripod::store
