// The kernel's means of confinement, from which the two sandboxes are made.
#pragma once

#include <seccomp.h>
#include <sys/resource.h>

#include <cstdint>
#include <initializer_list>
#include <memory>

#include "base/file.h"

namespace tripod::extractor {

Result<> lower_limit(int resource, rlim_t value);

// 0 on a kernel without Landlock.
long landlock_version();

// A ruleset that handles every right that the kernel knows, and so grants only what is added to it.
class Landlock {
 public:
  static Result<Landlock> make();

  // `rights` on `path` and all beneath it. A path that does not exist is passed over.
  Result<> grant(const std::filesystem::path& path, std::uint64_t rights);
  Result<> apply() const;

 private:
  Landlock(UniqueFd ruleset, std::uint64_t handled)
      : ruleset_(std::move(ruleset)), handled_(handled) {}

  UniqueFd ruleset_;
  std::uint64_t handled_;
};

// An allow-list of system calls. Others fail with EPERM, and one of another architecture kills.
class Seccomp {
 public:
  Seccomp();

  void allow(int call, std::initializer_list<scmp_arg_cmp> conditions = {});
  // By name, with spaces between. Those that this processor does not have are passed over.
  void allow_all(std::string_view names);
  // For a call that libraries do without once they are told ENOSYS.
  void hide(int call);
  // The first error of any of the above comes out here.
  Result<> apply();

 private:
  std::unique_ptr<void, void (*)(void*)> filter_;
  int error_;
};

inline scmp_arg_cmp equals(unsigned argument, std::uint64_t value) {
  return {argument, SCMP_CMP_EQ, value, 0};
}

inline scmp_arg_cmp masked(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

}  // namespace tripod::extractor
