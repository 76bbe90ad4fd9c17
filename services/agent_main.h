// The main function of the three programs that run agents.
#pragma once

#include "agents/context.h"
#include "bus/worker.h"
#include "llm/recorder.h"

namespace tripod {

// Runs one task, whose model calls go by way of tripodd.
inline pb::TaskResult run_recorded(const agents::Handler& handle, llm::Dialects& dialects,
                                   const pb::Task& task, const bus::Ask& ask,
                                   const bus::Caller& tripodd) {
  llm::Recorder recorder(
      task,
      {[&](const pb::CallWanted& wanted) { return tripodd.ask<pb::CallGrant>(wanted); },
       [&](const pb::CallEnded& ended) { return tripodd.ask<pb::CallNoted>(ended); }},
      dialects);
  pb::TaskResult result =
      handle(task, ask, [&](const llm::Request& request) { return recorder.ask(request); });
  if (recorder.failure()) {
    *result.mutable_failure() = *recorder.failure();
  } else if (!result.has_failure()) {
    *result.mutable_usage() = recorder.usage();
  }
  return result;
}

// `prepare` is called once. The Resources that it is given outlive the Work that it returns.
inline int run_agent(int argc, char** argv, agents::Work (*prepare)(const agents::Resources&),
                     bool with_playbooks = false) {
  return bus::run_worker(argc, argv, [prepare, with_playbooks](const pb::Settings& settings) {
    return agents::Resources::load(settings.overrides(), settings.data_dir(), with_playbooks)
        .map([prepare](const auto& resources) {
          return bus::Handlers{
              .run = [handle = agents::task_handler(resources, prepare(*resources)),
                      dialects = std::make_shared<llm::Dialects>()](
                         const pb::Task& task, const bus::Ask& ask, const bus::Caller& tripodd) {
                return run_recorded(handle, *dialects, task, ask, tripodd);
              }};
        });
  });
}

}  // namespace tripod
