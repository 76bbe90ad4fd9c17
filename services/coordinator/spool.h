// Decides when a spool file is complete, and when it may leave. It only ever lists the directory,
// so it works the same where no events arrive.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

#include "coordinator/spool_files.h"
#include "proto/control.pb.h"

namespace tripod::coordinator {

// A file whose bytes are durable in the store. It stays in the spool until it is released.
struct Arrival {
  std::string name;
  Stamp stamp;
  // The same if the file is taken again after a crash, so it adds no second sighting.
  pb::Submission submission;
};

class Spool {
 public:
  using Time = std::chrono::steady_clock::time_point;

  Spool(const pb::Settings& settings, std::function<void(const std::string&)> warn);

  // Notes what is in the directory at `now`.
  void look(Time now);

  // Stores the files that look() has found unchanged for long enough.
  void take(const std::function<void(Arrival)>& arrived, const std::stop_token& stop = {});

  // Removes the file, or moves it to rejected/ if there is a `reason`.
  void release(const Arrival& arrival, const std::string& reason);

 private:
  struct Entry {
    struct stat status{};
    Time since;
    bool patient =
        false;  // It looked unfinished, or could not be taken, so it gets the grace time.
    bool taken = false;
  };

  std::optional<Arrival> consider(const std::string& name, Entry& entry,
                                  const std::stop_token& stop);
  void dismiss(const std::string& name, const Stamp& stamp, const std::string& reason);

  pb::Settings settings_;
  std::chrono::seconds settle_;
  std::chrono::seconds grace_;
  std::function<void(const std::string&)> warn_;
  SpoolFiles files_;
  std::map<std::string, Entry> entries_;
  Time looked_;
  std::size_t held_ = 0;
  bool unreadable_ = false;
};

}  // namespace tripod::coordinator
