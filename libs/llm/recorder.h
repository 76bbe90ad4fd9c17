// One task's way to its model. Each request goes first to tripodd, which answers it from the
// recorded calls, or gives a permit to ask the backend and then records what came of that.
#pragma once

#include <functional>
#include <optional>

#include "llm/client.h"
#include "proto/transcript.pb.h"

namespace tripod::llm {

// The two calls to tripodd.
struct Registry {
  std::function<Result<pb::CallGrant>(const pb::CallWanted&)> begin;
  std::function<Result<pb::CallNoted>(const pb::CallEnded&)> end;
};

class Recorder {
 public:
  // `task` and `dialects` must outlive it.
  Recorder(const pb::Task& task, Registry registry, Dialects& dialects,
           Transport transport = network());

  // A Chat. A recorded reply is the same as when it was first given, counts included.
  Result<Reply> ask(const Request& request);

  // What was paid for, and what was replayed.
  const pb::Usage& usage() const { return usage_; }

  // How the task fails, once ask() has returned an Error.
  const std::optional<pb::Failure>& failure() const { return failure_; }

 private:
  pb::CallWanted want(const Request& request) const;
  Result<pb::RecordedCall> obtain(const Request& request);
  Result<pb::RecordedCall> make_call(const Request& request, pb::RecordedCall call,
                                     const pb::CallGrant& grant);
  tl::unexpected<Error> give_up(const Outage& outage);

  const pb::Task& task_;
  Registry registry_;
  Dialects& dialects_;
  Transport transport_;
  Client client_;
  std::string served_;
  pb::Usage usage_;
  std::optional<pb::Failure> failure_;
};

}  // namespace tripod::llm
