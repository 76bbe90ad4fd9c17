// Hands each typed call to the handler of its request's type.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <thread>
#include <vector>

#include "bus/call.h"
#include "bus/mailbox.h"

namespace tripod::coordinator {

// A caller that loses its connection repeats the call, so handlers must bear that. All methods are
// for the daemon's loop.
class Desk {
 public:
  template <class Reply>
  using Respond = std::function<void(const Result<Reply>&)>;

  // `handle(request, respond)` must respond once, on the loop, now or later.
  template <class Request, class Reply, class Handle>
  void serve_later(const Handle& handle) {
    handlers_[Request().GetTypeName()] = [handle](const pb::Envelope& call, const Send& send) {
      Result<Request> request = bus::unwrap<Request>(call);
      if (!request) return send(refusal(request.error()));
      handle(*std::move(request), Respond<Reply>([send](const Result<Reply>& reply) {
        send(reply ? bus::wrap(*reply) : refusal(reply.error()));
      }));
    };
  }

  // `handle(request)` returns a Result<Reply>. It runs on the loop, so it must be quick.
  template <class Request, class Handle>
  void serve(const Handle& handle) {
    using Reply = typename std::invoke_result_t<Handle, const Request&>::value_type;
    serve_later<Request, Reply>([handle](const Request& request, const Respond<Reply>& respond) {
      respond(handle(request));
    });
  }

  // `handle(request, stop_token)` returns a Result<Reply>. It runs on a thread of its own, where it
  // may read the store but must touch nothing else of the loop's.
  template <class Request, class Handle>
  void serve_aside(const Handle& handle) {
    using Reply =
        typename std::invoke_result_t<Handle, const Request&, std::stop_token>::value_type;
    serve_later<Request, Reply>([this, handle](Request request, Respond<Reply> respond) {
      run_aside([handle, request = std::move(request),
                 respond = std::move(respond)](const std::stop_token& stop) -> Finish {
        return [respond, reply = handle(request, stop)] { respond(reply); };
      });
    });
  }

  // Runs `work` on a thread of its own, and then what it returns on the loop.
  using Finish = std::function<void()>;
  void run_aside(std::function<Finish(const std::stop_token&)> work);

  using Send = std::function<void(pb::Envelope reply)>;
  void take(const pb::Envelope& call, const Send& send) const;

  // For handlers that keep something for a worker: caller() is its id while they run, and
  // `forget` hears when it has gone.
  void take_from(std::uint64_t worker, const pb::Envelope& call, const Send& send);
  std::uint64_t caller() const { return caller_; }
  void on_gone(std::function<void(std::uint64_t worker)> forget);
  void gone(std::uint64_t worker) const;

  // Readable when work that ran aside waits for finish().
  int fd() const { return finished_.fd(); }
  void finish();

 private:
  static pb::Envelope refusal(const Error& error);

  std::map<std::string, std::function<void(const pb::Envelope&, const Send&)>> handlers_;
  std::uint64_t caller_ = 0;
  std::vector<std::function<void(std::uint64_t)>> forgetters_;
  bus::Mailbox<Finish> finished_;
  std::list<std::jthread> threads_;
};

}  // namespace tripod::coordinator
