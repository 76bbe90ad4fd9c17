// What the features of tripodd work with. Each has a function that takes this and adds its
// handlers.
#pragma once

#include "coordinator/companions.h"
#include "coordinator/desk.h"
#include "coordinator/log.h"
#include "jobs/ledger.h"

namespace tripod::pb {
class QueueState;
}

namespace tripod::coordinator {

// It outlives the handlers, as does all that it refers to.
struct Office {
  const pb::Settings& settings;
  bool automatic;  // A client started this tripodd.
  const Log& log;
  store::Store& store;
  jobs::Ledger& ledger;
  // Must hear of every change that a handler has the ledger make.
  std::function<void(const jobs::Changes&)> changed;
  Desk& clients;
  Desk& workers;  // They may be on other hosts, and get no more than their tasks need.
  Companions& companions;
  std::function<pb::QueueState()> queue;
  // Ends tripodd at the end of this turn. One that was started by hand then starts again.
  std::function<void()> restart;
};

// Calls the function of every feature. An Error stops the start.
Result<> open_features(const Office& office);

}  // namespace tripod::coordinator
