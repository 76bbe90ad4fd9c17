// Programs that run beside tripodd and take no tasks, such as the web server.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "coordinator/log.h"

namespace tripod::coordinator {

// For the daemon's loop, which also reaps them. A program should lead its own process group, as
// bus::launch() has it do, and ask with PR_SET_PDEATHSIG to die with tripodd.
class Companions {
 public:
  using Start = std::function<Result<pid_t>()>;

  explicit Companions(Log log) : log_(std::move(log)) {}
  Companions(const Companions&) = delete;
  Companions& operator=(const Companions&) = delete;
  // Sends each SIGTERM, and a little later SIGKILL.
  ~Companions();

  // Starts it now, and again whenever it ends: the sooner it ended, the longer the wait.
  void keep(const std::string& name, Start start);

  // Starts it now, or if it is running, once more when it ends. An automatic tripodd waits for
  // that.
  void run(const std::string& name, Start start);

  // Sends it SIGTERM, and does not start it again.
  void stop(const std::string& name);

  // Whether one that run() started is still running.
  bool busy() const;

  void ended(pid_t pid, int status);
  void tick();

 private:
  using Clock = std::chrono::steady_clock;
  enum class Mode { kKept, kOnce, kStopped };

  struct Companion {
    Start start;
    Mode mode = Mode::kOnce;
    pid_t pid = 0;
    bool again = false;
    Clock::time_point since;  // Its last start.
    Clock::duration rest{};   // From one start to the next.
  };

  void add(const std::string& name, Start start, Mode mode);
  void launch(const std::string& name, Companion& companion);

  Log log_;
  std::map<std::string, Companion> companions_;
};

}  // namespace tripod::coordinator
