// The llama-server of jobs whose model URL is "local". It starts with the first request, runs one
// model at a time, and stops when it is idle. A child, tripod-model-server, does the watching.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "base/file.h"
#include "coordinator/office.h"
#include "proto/transcript.pb.h"

namespace tripod::coordinator {

// For the daemon's loop only.
class LocalModel {
 public:
  // `changed` is called when the server has started, has failed to, or has gone.
  LocalModel(const Office& office, std::function<void()> changed)
      : office_(office), changed_(std::move(changed)) {}

  // As llm::Served::identity. It needs no server.
  Result<std::string> identity(const pb::ModelSettings& model) const;

  // Where `model` is served, or nothing until `changed`: then ask again. A server of another model
  // gives way once nobody holds it.
  Result<std::optional<pb::LocalEndpoint>> demand(const pb::ModelSettings& model);

  // Around each use of an endpoint.
  void hold() { ++holders_; }
  void release();

 private:
  Result<> start(const pb::ModelSettings& model, std::string serves);
  void stop(std::string_view why);
  void listen();
  void hear(const pb::LocalEndpoint& news);
  void note_end();

  const Office office_;
  std::function<void()> changed_;

  std::shared_ptr<UniqueFd> child_;  // A socket. The child stops the server when it is shut.
  std::string serves_;
  std::optional<pb::LocalEndpoint> endpoint_;
  bool stopping_ = false;
  std::string
      start_error_;  // Only while `changed` tells of it, so that a later request tries anew.
  unsigned holders_ = 0;
  std::chrono::steady_clock::time_point used_;
};

}  // namespace tripod::coordinator
