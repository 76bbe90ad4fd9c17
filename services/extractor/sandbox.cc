#include "extractor/sandbox.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "extractor/contract.h"
#include "extractor/restrictions.h"

namespace tripod::extractor {
namespace {

// Address space that is reserved and never used: malloc's arenas, guard pages, the program itself.
constexpr std::uint64_t kReservedBytes = std::uint64_t{1} << 30;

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
  if (landlock_version() == 0) return {};
  return TRIPOD_TRY(Landlock::make()).apply();
}

Result<> apply_seccomp() {
  Seccomp filter;
  // Private memory, which the limits count, and never executable.
  filter.allow(SCMP_SYS(mmap), {masked(2, PROT_EXEC, 0),
                                masked(3, MAP_TYPE | MAP_GROWSDOWN | MAP_HUGETLB, MAP_PRIVATE)});
  filter.allow(SCMP_SYS(mprotect), {masked(2, PROT_EXEC, 0)});
  for (const int call : {SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap)}) filter.allow(call);
  // MADV_NORMAL to MADV_DONTNEED, huge pages and prefaulting; root could also poison pages.
  filter.allow(SCMP_SYS(madvise), {{2, SCMP_CMP_LT, MADV_POPULATE_WRITE + 1, 0}});

  // Threads. clone3 keeps its flags where seccomp cannot look; told ENOSYS, glibc uses clone.
  filter.allow(SCMP_SYS(clone),
               {masked(0, CLONE_THREAD | CLONE_NEWNET | CLONE_NEWNS, CLONE_THREAD)});
  filter.hide(SCMP_SYS(clone3));
  for (const int call :
       {SCMP_SYS(futex), SCMP_SYS(set_robust_list), SCMP_SYS(rseq), SCMP_SYS(sched_yield),
        SCMP_SYS(sched_getaffinity), SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(rt_sigreturn), SCMP_SYS(restart_syscall), SCMP_SYS(getpid), SCMP_SYS(gettid),
        SCMP_SYS(getrandom), SCMP_SYS(clock_gettime), SCMP_SYS(exit), SCMP_SYS(exit_group)}) {
    filter.allow(call);
  }
  // For abort().
  filter.allow(SCMP_SYS(tgkill), {equals(0, getpid())});

  filter.allow(SCMP_SYS(lseek), {equals(0, kSampleFd)});
  filter.allow(SCMP_SYS(pread64), {equals(0, kSampleFd)});
  filter.allow(SCMP_SYS(recvfrom), {equals(0, kSocketFd)});
  filter.allow(SCMP_SYS(sendto), {equals(0, kSocketFd), equals(4, 0)});

  if (kSanitized) {
    // UBSan probes an address by writing it to a pipe.
    for (const int call : {SCMP_SYS(write), SCMP_SYS(pipe), SCMP_SYS(pipe2), SCMP_SYS(close),
                           SCMP_SYS(sigaltstack), SCMP_SYS(nanosleep)}) {
      filter.allow(call);
    }
  }
  return filter.apply();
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
