#include "extractor/tool_sandbox.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "extractor/restrictions.h"

namespace tripod::extractor {
namespace {

constexpr std::uint64_t kRead = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kRun = kRead | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t kTruncate = 1U << 14;  // Newer than Debian 12's header.
// No links, pipes, sockets or devices, so that whoever reads the output meets only plain files.
constexpr std::uint64_t kWrite = kRead | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate |
                                 LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                 LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                 LANDLOCK_ACCESS_FS_REFER;

// What packages install. /usr/local/etc and the like, which may hold secrets, are not among them.
constexpr std::array kSystem = {
    "/bin",           "/lib*",          "/usr/bin",         "/usr/lib*",          "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/etc/ld.so.cache", "/etc/java-*-openjdk"};

Result<> grant_matches(Landlock& landlock, const char* pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> freed(&found, globfree);
  glob(pattern, 0, nullptr, &found);
  for (std::size_t i = 0; i < found.gl_pathc; ++i) {
    TRIPOD_TRY(landlock.grant(found.gl_pathv[i], kRun));
  }
  return {};
}

Result<> limit_files(const pb::OutsideTool& tool, const std::filesystem::path& work) {
  if (landlock_version() == 0) {
    return fail("outside tools need Landlock (Linux 5.13), which is missing or switched off here");
  }
  Landlock landlock = TRIPOD_TRY(Landlock::make());
  for (const char* pattern : kSystem) TRIPOD_TRY(grant_matches(landlock, pattern));
  for (const std::string& pattern : tool.reads()) {
    TRIPOD_TRY(grant_matches(landlock, pattern.c_str()));
  }
  TRIPOD_TRY(landlock.grant(tool.command(0), kRun));
  for (const char* device : {"/dev/random", "/dev/urandom", "/dev/zero"}) {
    TRIPOD_TRY(landlock.grant(device, kRead));
  }
  TRIPOD_TRY(landlock.grant("/dev/null", kRead | LANDLOCK_ACCESS_FS_WRITE_FILE));
  TRIPOD_TRY(landlock.grant(work, kWrite));
  return landlock.apply();
}

// With no new privileges, even root gets none of them back from execve.
Result<> drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  if (syscall(SYS_capget, &header, sets.data()) != 0) return fail_errno("capget");
  // A service manager may forbid the call to a process that has no need of it.
  if (sets[0].permitted == 0 && sets[1].permitted == 0) return {};
  sets = {};
  if (syscall(SYS_capset, &header, sets.data()) != 0) return fail_errno("capset");
  return {};
}

// Landlock decides which files these reach. It does not govern owners, modes, times or extended
// attributes, so the calls that change those are left out.
void allow_files(Seccomp& filter) {
  filter.allow_all(
      "read readv pread64 preadv write writev pwrite64 pwritev lseek sendfile copy_file_range "
      "close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64 "
      "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink "
      "readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink "
      "unlinkat rename renameat renameat2 poll ppoll select pselect6 epoll_create1 epoll_ctl "
      "epoll_wait epoll_pwait eventfd2");
  // Before its third version, Landlock lets a file that is opened for reading be truncated.
  for (const auto& [call, flags] : {std::pair(SCMP_SYS(open), 1U), {SCMP_SYS(openat), 2U}}) {
    filter.allow(call, {masked(flags, O_TRUNC, 0)});
    for (const int mode : {O_WRONLY, O_RDWR}) filter.allow(call, {masked(flags, O_ACCMODE, mode)});
  }
  filter.hide(SCMP_SYS(openat2));
  // Not F_SETOWN, which sends signals.
  for (const int command :
       {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW}) {
    filter.allow(SCMP_SYS(fcntl), {equals(1, command)});
  }
  for (const int request : {TCGETS, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX}) {
    filter.allow(SCMP_SYS(ioctl), {equals(1, request)});
  }
  // A JVM makes one to close files with. A connected stream reaches only its own other end.
  filter.allow(SCMP_SYS(socketpair), {equals(0, AF_UNIX), masked(1, 0xf, SOCK_STREAM)});
}

// Without setsid and setpgid, one signal to the group ends them all.
void allow_processes(Seccomp& filter) {
  filter.allow_all(
      "execve fork vfork wait4 waitid exit exit_group futex set_robust_list set_tid_address rseq "
      "arch_prctl rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait "
      "sigaltstack restart_syscall sched_yield sched_getaffinity getcpu getpid getppid gettid "
      "getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups getrlimit getrusage "
      "times uname sysinfo getrandom time gettimeofday clock_gettime clock_getres nanosleep "
      "clock_nanosleep brk mmap mprotect munmap mremap msync mincore");
  filter.allow(SCMP_SYS(madvise), {{2, SCMP_CMP_LT, MADV_POPULATE_WRITE + 1, 0}});
  constexpr std::uint64_t kEscapes = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC |
                                     CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;
  filter.allow(SCMP_SYS(clone), {masked(0, kEscapes, 0)});
  filter.hide(SCMP_SYS(clone3));
  filter.allow(SCMP_SYS(prlimit64), {equals(0, 0)});
  for (const int option : {PR_SET_NAME, PR_GET_NAME}) {
    filter.allow(SCMP_SYS(prctl), {equals(0, option)});
  }
  // From this version, Landlock keeps signals inside the sandbox.
  if (landlock_version() >= 6) filter.allow_all("kill tgkill");
}

}  // namespace

Result<> confine_tool(const pb::JailPlan& plan, const std::filesystem::path& work) {
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return fail_errno("prctl");
  TRIPOD_TRY(limit_files(plan.tool(), work));
  TRIPOD_TRY(drop_capabilities());
  Seccomp filter;
  allow_files(filter);
  allow_processes(filter);
  TRIPOD_TRY(lower_limit(RLIMIT_CORE, 0));
  TRIPOD_TRY(lower_limit(RLIMIT_FSIZE, kMaxToolOutputBytes));
  return filter.apply();
}

}  // namespace tripod::extractor
