#include "extractor/sandbox.h"

#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <memory>

#include "base/file.h"
#include "extractor/contract.h"

namespace tripod::extractor {
namespace {

// Address space that is reserved and never used: malloc's arenas, guard pages, the program itself.
constexpr std::uint64_t kReservedBytes = std::uint64_t{1} << 30;

Result<> lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return fail_errno("getrlimit");
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_cur);
  if (setrlimit(resource, &limit) != 0) return fail_errno("setrlimit");
  return {};
}

Result<> limit_resources(std::uint64_t memory_bytes) {
  TRIPOD_TRY(lower_limit(RLIMIT_CORE, 0));
  if (kSanitized) return {};
  const off_t sample_bytes = lseek(kSampleFd, 0, SEEK_END);
  if (sample_bytes < 0) return fail_errno("lseek");
  // RLIMIT_DATA counts what is writable, and is the limit that is met. RLIMIT_AS catches pages that
  // were written and then made read-only.
  TRIPOD_TRY(lower_limit(RLIMIT_DATA, memory_bytes));
  TRIPOD_TRY(lower_limit(RLIMIT_AS, memory_bytes + sample_bytes + kReservedBytes));
  TRIPOD_TRY(lower_limit(RLIMIT_FSIZE, 0));
  return lower_limit(RLIMIT_NOFILE, 0);
}

// A second wall behind seccomp: a ruleset that handles every right and grants none.
Result<> apply_landlock() {
  const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return {};
  const int file_rights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
  // Debian 12's header knows only the first field.
  const struct {
    std::uint64_t files;
    std::uint64_t network;  // TCP bind and connect.
    std::uint64_t scopes;   // Abstract Unix sockets and signals.
  } handled{(1U << file_rights) - 1, version >= 4 ? 3U : 0U, version >= 6 ? 3U : 0U};
  const UniqueFd ruleset(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset || syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0) {
    return fail_errno("Landlock");
  }
  return {};
}

scmp_arg_cmp equals(unsigned argument, std::uint64_t value) {
  return {argument, SCMP_CMP_EQ, value, 0};
}

scmp_arg_cmp masked(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

Result<> apply_seccomp() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                      seccomp_release);
  if (!filter) return fail("seccomp is not available");
  int error = seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
  const auto allow = [&](int call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    if (error != 0) return;
    error = seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call, conditions.size(),
                                   conditions.begin());
  };

  // Private memory, which the limits count, and never executable.
  allow(SCMP_SYS(mmap),
        {masked(2, PROT_EXEC, 0), masked(3, MAP_TYPE | MAP_GROWSDOWN | MAP_HUGETLB, MAP_PRIVATE)});
  allow(SCMP_SYS(mprotect), {masked(2, PROT_EXEC, 0)});
  for (const int call : {SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap)}) allow(call);
  // MADV_NORMAL to MADV_DONTNEED, huge pages and prefaulting; root could also poison pages.
  allow(SCMP_SYS(madvise), {{2, SCMP_CMP_LT, MADV_POPULATE_WRITE + 1, 0}});

  // Threads. clone3 keeps its flags where seccomp cannot look; told ENOSYS, glibc uses clone.
  allow(SCMP_SYS(clone), {masked(0, CLONE_THREAD | CLONE_NEWNET | CLONE_NEWNS, CLONE_THREAD)});
  if (error == 0)
    error = seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
  for (const int call :
       {SCMP_SYS(futex), SCMP_SYS(set_robust_list), SCMP_SYS(rseq), SCMP_SYS(sched_yield),
        SCMP_SYS(sched_getaffinity), SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(rt_sigreturn), SCMP_SYS(restart_syscall), SCMP_SYS(getpid), SCMP_SYS(gettid),
        SCMP_SYS(getrandom), SCMP_SYS(clock_gettime), SCMP_SYS(exit), SCMP_SYS(exit_group)}) {
    allow(call);
  }
  // For abort().
  allow(SCMP_SYS(tgkill), {equals(0, getpid())});

  allow(SCMP_SYS(lseek), {equals(0, kSampleFd)});
  allow(SCMP_SYS(pread64), {equals(0, kSampleFd)});
  allow(SCMP_SYS(recvfrom), {equals(0, kSocketFd)});
  allow(SCMP_SYS(sendto), {equals(0, kSocketFd), equals(4, 0)});

  if (kSanitized) {
    // UBSan probes an address by writing it to a pipe.
    for (const int call : {SCMP_SYS(write), SCMP_SYS(pipe), SCMP_SYS(pipe2), SCMP_SYS(close),
                           SCMP_SYS(sigaltstack), SCMP_SYS(nanosleep)}) {
      allow(call);
    }
  }
  if (error == 0) error = seccomp_load(filter.get());
  if (error != 0) return fail("seccomp: {}", std::generic_category().message(-error));
  return {};
}

}  // namespace

Result<> confine(std::uint64_t memory_bytes) {
  // A core file would hold the sample, and a core_pattern that is a pipe ignores RLIMIT_CORE.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || prctl(PR_SET_DUMPABLE, 0) != 0 ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    return fail_errno("prctl");
  }
  TRIPOD_TRY(apply_landlock());
  TRIPOD_TRY(limit_resources(memory_bytes));
  return apply_seccomp();
}

}  // namespace tripod::extractor
