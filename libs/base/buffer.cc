#include "base/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace tripod {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

}  // namespace

Result<Buffer> Buffer::map(int fd) {
  const off_t end = lseek(fd, 0, SEEK_END);
  if (end < 0) return fail_errno("cannot read the file");
  if (end == 0) return Buffer();
  const auto size = static_cast<std::size_t>(end);
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (data == MAP_FAILED) return fail_errno("cannot map the file");
  return Buffer({data, [size](void* start) { munmap(start, size); }},
                {static_cast<const std::uint8_t*>(data), size});
}

Result<Buffer> Buffer::allocate(std::size_t size) {
  if (size == 0) return Buffer();
  // Faulting in small pages costs a third as much as inflating into them.
  const bool huge = size >= kHugePage;
  void* data = nullptr;
  if (posix_memalign(&data, huge ? kHugePage : alignof(std::max_align_t), size) != 0) {
    return fail("out of memory for {} bytes", size);
  }
  if (huge) madvise(data, size, MADV_HUGEPAGE);
  return Buffer({data, std::free}, {static_cast<const std::uint8_t*>(data), size});
}

}  // namespace tripod
