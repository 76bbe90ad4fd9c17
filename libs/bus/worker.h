// The main loop of every worker. A worker maps a task to a result; leases, heartbeats and retries
// belong to this runtime and to tripodd.
#pragma once

#include <functional>
#include <string>

#include "base/result.h"
#include "bus/call.h"
#include "proto/query.pb.h"
#include "proto/settings.pb.h"
#include "proto/task.pb.h"

namespace tripod::bus {

// Puts a Query on the task's sample to an extractor, and blocks until it is answered. A Query that
// names nothing in the sample is an Answer with `error` set; an Error means that no extractor
// answered.
using Ask = std::function<Result<pb::Answer>(const pb::Query&)>;

struct Handlers {
  // Called on as many threads at once as tripodd gives this worker slots.
  std::function<pb::TaskResult(const pb::Task&, const Ask&, const Caller&)> run;
  // The extractor's only. Called on threads of its own, so that a Query never waits for a task.
  std::function<pb::Answer(const std::string& sample_path, const pb::Query&)> answer;
};

// Serves the tripodd that started this process until it goes away, and returns the exit status.
// `start` is called once, with tripodd's settings but for the key, before any thread is started.
int run_worker(int argc, char** argv,
               const std::function<Result<Handlers>(const pb::Settings&)>& start);

}  // namespace tripod::bus
