#include "extractor/restrictions.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "base/split.h"

namespace tripod::extractor {

Result<> lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return fail_errno("getrlimit");
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_cur);
  if (setrlimit(resource, &limit) != 0) return fail_errno("setrlimit");
  return {};
}

long landlock_version() {
  return std::max(
      0L, syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION));
}

Result<Landlock> Landlock::make() {
  const long version = landlock_version();
  const int file_rights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
  // Debian 12's header knows only the first field.
  const struct {
    std::uint64_t files;
    std::uint64_t network;  // TCP bind and connect.
    std::uint64_t scopes;   // Abstract Unix sockets and signals.
  } handled{(1U << file_rights) - 1, version >= 4 ? 3U : 0U, version >= 6 ? 3U : 0U};
  UniqueFd ruleset(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset) return fail_errno("Landlock");
  return Landlock(std::move(ruleset), handled.files);
}

Result<> Landlock::grant(const std::filesystem::path& path, std::uint64_t rights) {
  const UniqueFd place(open(path.c_str(), O_PATH | O_CLOEXEC));
  struct stat status{};
  if (!place || fstat(place.get(), &status) != 0) return {};
  if (!S_ISDIR(status.st_mode)) rights &= ~std::uint64_t{LANDLOCK_ACCESS_FS_READ_DIR};
  const landlock_path_beneath_attr rule{rights & handled_, place.get()};
  if (syscall(SYS_landlock_add_rule, ruleset_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    return fail_errno("Landlock: " + path.native());
  }
  return {};
}

Result<> Landlock::apply() const {
  if (syscall(SYS_landlock_restrict_self, ruleset_.get(), 0) != 0) return fail_errno("Landlock");
  return {};
}

Seccomp::Seccomp()
    : filter_(seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release),
      error_(filter_
                 ? seccomp_attr_set(filter_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS)
                 : -ENOSYS) {}

void Seccomp::allow(int call, std::initializer_list<scmp_arg_cmp> conditions) {
  if (error_ != 0) return;
  error_ = seccomp_rule_add_array(filter_.get(), SCMP_ACT_ALLOW, call, conditions.size(),
                                  conditions.begin());
}

void Seccomp::allow_all(std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    const int call = seccomp_syscall_resolve_name(std::string(name).c_str());
    if (call >= 0) allow(call);
  }
}

void Seccomp::hide(int call) {
  if (error_ == 0) error_ = seccomp_rule_add(filter_.get(), SCMP_ACT_ERRNO(ENOSYS), call, 0);
}

Result<> Seccomp::apply() {
  if (error_ == 0) error_ = seccomp_load(filter_.get());
  if (error_ != 0) return fail("seccomp: {}", std::generic_category().message(-error_));
  return {};
}

}  // namespace tripod::extractor
