// One run of llama.cpp's server.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "base/file.h"
#include "proto/transcript.pb.h"

namespace tripod::model_server {

// It listens on a free port of the loopback, wants a random key, and cannot outlive this process.
class LlamaServer {
 public:
  LlamaServer() = default;
  LlamaServer(const LlamaServer&) = delete;
  LlamaServer& operator=(const LlamaServer&) = delete;
  // Asks it to stop, and kills it if it does not.
  ~LlamaServer();

  // For a process that has no other threads, and that blocks SIGCHLD.
  Result<> start(const pb::LocalServerStart& order);

  pb::LocalEndpoint endpoint() const;

  // Whether it has loaded its model, and answers.
  bool is_healthy() const;

  // How it ended, with the last error that it logged. Nothing while it runs.
  std::optional<std::string> fate();

  // Keeps the log from growing without end.
  void trim_log() const;

 private:
  pid_t pid_ = 0;
  std::string address_;
  std::string key_;
  std::string log_path_;
  UniqueFd log_;
};

}  // namespace tripod::model_server
