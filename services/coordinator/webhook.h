// The webhook's outbox. A letter is written in the same batch as the report that it tells of, and
// erased once the receiver has taken it. tripod-webhook does the sending.
#pragma once

#include <chrono>
#include <map>

#include "base/file.h"
#include "coordinator/office.h"
#include "proto/webhook.pb.h"
#include "store/reports.h"

namespace tripod::coordinator {

class Webhook {
 public:
  // The handlers that it adds keep it alive.
  static Result<std::shared_ptr<Webhook>> open(const Office& office);
  explicit Webhook(Office office) : office_(std::move(office)) {}

  Result<pb::WebhookStatus> status() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Respond = Desk::Respond<pb::WebhookStatus>;

  Result<> start();
  Result<> notice(store::Batch& batch, const store::ReportChange& change);
  Result<pb::Letters> settle(const pb::Delivery& delivery);
  void answer(const pb::WebhookRequest& request, const Respond& respond);
  Result<std::uint64_t> post_test();
  Result<> clear();
  void signal(pb::WebhookStart::Signal signal);
  Result<pid_t> launch_sender() const;

  Office office_;
  bool in_use_ = false;
  UniqueFd signals_;  // Empty if this daemon has no webhook.
  pb::WebhookStatus figures_;
  // After a failure, an automatic daemon starts no sender until then.
  Clock::time_point resting_until_;
  std::map<std::uint64_t, Respond> tests_;  // By the serial of the letter.
};

}  // namespace tripod::coordinator
