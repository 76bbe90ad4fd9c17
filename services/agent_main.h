// The main function of the three programs that run agents.
#pragma once

#include "agents/context.h"
#include "bus/worker.h"

namespace tripod {

// `prepare` is called once. The Resources that it is given outlive the Work that it returns.
inline int run_agent(int argc, char** argv, agents::Work (*prepare)(const agents::Resources&)) {
  return bus::run_worker(argc, argv, [prepare](const pb::Settings& settings) {
    return agents::Resources::load(settings.overrides(), settings.data_dir())
        .map([prepare](const auto& resources) {
          return bus::Handlers{
              .run = [handle = agents::task_handler(resources, prepare(*resources))](
                         const pb::Task& task, const bus::Ask& ask, const bus::Caller&) {
                return handle(task, ask);
              }};
        });
  });
}

}  // namespace tripod
