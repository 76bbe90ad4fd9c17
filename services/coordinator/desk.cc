#include "coordinator/desk.h"

#include "base/text.h"

namespace tripod::coordinator {

void Desk::run_aside(std::function<Finish(const std::stop_token&)> work) {
  const auto thread = threads_.emplace(threads_.end());
  *thread = std::jthread([this, thread, work = std::move(work)](const std::stop_token& stop) {
    finished_.post([this, thread, then = work(stop)] {
      threads_.erase(thread);
      then();
    });
  });
}

void Desk::take(const pb::Envelope& call, const Send& send) const {
  const auto handler = handlers_.find(call.type());
  if (handler == handlers_.end()) {
    send(refusal({"tripodd does not know this request; restart it"}));
  } else {
    handler->second(call, send);
  }
}

void Desk::take_from(std::uint64_t worker, const pb::Envelope& call, const Send& send) {
  caller_ = worker;
  take(call, send);
  caller_ = 0;
}

void Desk::on_gone(std::function<void(std::uint64_t)> forget) {
  forgetters_.push_back(std::move(forget));
}

void Desk::gone(std::uint64_t worker) const {
  for (const auto& forget : forgetters_) forget(worker);
}

void Desk::finish() {
  for (const Finish& then : finished_.take()) then();
}

pb::Envelope Desk::refusal(const Error& error) {
  pb::Envelope call;
  call.set_error(to_utf8(error.message));
  return call;
}

}  // namespace tripod::coordinator
