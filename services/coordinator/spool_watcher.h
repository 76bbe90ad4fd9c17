// Runs the Spool on a thread of its own, so that the daemon's loop never copies or hashes.
#pragma once

#include <thread>

#include "bus/mailbox.h"
#include "coordinator/log.h"
#include "coordinator/spool.h"

namespace tripod::coordinator {

// Creates the spool if it is missing, and refuses one that cannot serve.
Result<> prepare_spool(const pb::Settings& settings);

class SpoolWatcher {
 public:
  SpoolWatcher(const pb::Settings& settings, const Log& log);

  bus::Mailbox<Arrival>& arrivals() { return arrivals_; }

  // See Spool::release.
  void release(Arrival arrival, std::string reason) {
    releases_.post({std::move(arrival), std::move(reason)});
  }

 private:
  void watch(const std::stop_token& stop);

  Spool spool_;
  bus::Mailbox<Arrival> arrivals_;
  bus::Mailbox<std::pair<Arrival, std::string>> releases_;
  std::jthread thread_;
};

}  // namespace tripod::coordinator
