// One command's conversation with tripodd.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "bus/call.h"
#include "bus/connection.h"
#include "client/output.h"

namespace tripod::client {

class Session {
 public:
  Session(pb::Settings settings, Output& output, bus::Launch launch = bus::Launch::kIfNeeded)
      : settings_(std::move(settings)), output_(output), launch_(launch) {}

  const pb::Settings& settings() const { return settings_; }
  Output& output() { return output_; }

  // Checks the data directory, and starts to connect while the caller does something else.
  Result<> prepare();

  // Connects on first use, so that a command that fails early starts no daemon.
  Result<bus::Connection*> connection();

  // An Error if the daemon would pass over settings of ours that shape a report.
  Result<> check_settings(const pb::Welcome& daemon) const;

  Result<pb::Reply> call(const pb::Request& request);

  // A typed call: see coordinator/desk.h.
  template <class Reply>
  Result<Reply> ask(const google::protobuf::MessageLite& request) {
    pb::Request envelope;
    *envelope.mutable_call() = bus::wrap(request);
    return bus::unwrap<Reply>(TRIPOD_TRY(call(envelope)).call());
  }

  // Calls `take` with each page of a request that has pages, until it returns false.
  Result<> pages(pb::Request request, const std::function<bool(const pb::Reply&)>& take);

  // Up to `limit` jobs, in the order of their hashes.
  Result<std::vector<pb::JobStatus>> jobs(const std::string& prefix, pb::Job::State state,
                                          std::size_t limit = SIZE_MAX);

  // An empty report if there is none.
  Result<pb::Report> report(const std::string& sha256, std::uint32_t revision);

 private:
  pb::Settings settings_;
  Output& output_;
  bus::Launch launch_;
  std::optional<bus::Connection> connection_;
  std::future<Result<>> attaching_;
};

}  // namespace tripod::client
