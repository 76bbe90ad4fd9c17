// The part of disk.h that needs no database, and so brings none into a program.
#include <sys/statvfs.h>

#include <algorithm>

#include "store/disk.h"

namespace tripod::store {
namespace {

constexpr std::uint64_t kLargestDefaultReserve = 1 << 30;
constexpr std::uint64_t kDefaultReserveShare = 50;

}  // namespace

Result<pb::Disk> measure_disk(const std::filesystem::path& data_dir, std::uint64_t reserve_mib) {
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

Result<> check_reserve(const pb::Settings& settings, std::uint64_t more_bytes) {
  const pb::Disk disk =
      TRIPOD_TRY(measure_disk(settings.data_dir(), settings.retention().reserve_mib()));
  // Some network file systems report no size.
  if (disk.total_bytes() == 0 ||
      disk.free_bytes() >= disk.reserve_bytes() + std::min(more_bytes, disk.total_bytes() + 1))
    return {};
  return fail(
      "the disk of {} is full: {} MiB are free, and {} MiB are kept in reserve; make room, run "
      "'tripod prune', or lower retention.reserve_mib",
      settings.data_dir(), disk.free_bytes() >> 20, disk.reserve_bytes() >> 20);
}

}  // namespace tripod::store
