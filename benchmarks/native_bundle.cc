// native-bundle FILE...: for each binary, the least CPU seconds in five runs that it takes to read
// its tables, and to make its whole Bundle. Neither counts the start of the process or hashing.
#include <fcntl.h>

#include <algorithm>
#include <ctime>

#include "base/file.h"
#include "binary/support.h"

namespace tripod {
namespace {

constexpr int kRuns = 5;

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

Result<> run(extract::NativeSupport& support, const char* path) {
  double tables = 1e9;
  double bundle = 1e9;
  for (int i = 0; i < kRuns; ++i) {
    const double start = cpu_seconds();
    const auto sample =
        support.open(TRIPOD_TRY(Buffer::map(TRIPOD_TRY(open_file(path, O_RDONLY)).get())));
    if (!sample) return fail("{} is no ELF, PE or Mach-O file", path);
    tables = std::min(tables, cpu_seconds() - start);
    sample->bundle();
    bundle = std::min(bundle, cpu_seconds() - start);
  }
  fmt::print("{} {}\n", tables, bundle);
  return {};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) {
  const auto support = tripod::binary::make_support();
  for (int i = 1; i < argc; ++i) {
    if (const auto done = tripod::run(*support, argv[i]); !done) {
      fmt::print(stderr, "{}\n", done.error().message);
      return 2;
    }
  }
}
