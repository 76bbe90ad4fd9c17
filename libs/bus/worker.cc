#include "bus/worker.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <future>
#include <map>
#include <thread>

#include "base/text.h"
#include "bus/launch.h"
#include "bus/mailbox.h"
#include "bus/socket.h"
#include "proto/worker.pb.h"

namespace tripod::bus {
namespace {

using Clock = std::chrono::steady_clock;

class Worker {
 public:
  Worker(const pb::WorkerStart& start, Handlers handlers, Socket socket)
      : start_(start), handlers_(std::move(handlers)), socket_(std::move(socket)) {}

  // Returns when tripodd has gone, while handlers may still be running.
  void serve(const std::string& error) {
    pb::FromWorker ready;
    ready.mutable_ready()->set_version(std::string(version()));
    ready.mutable_ready()->set_error(to_utf8(error));
    send(std::move(ready));
    const std::chrono::milliseconds beat(start_.settings().daemon().lease_seconds() * 1000L / 5);
    while (!socket_.lost()) {
      Socket::wait({&socket_},
                   std::chrono::ceil<std::chrono::milliseconds>(sent_ + beat - Clock::now()),
                   {outbox_.fd()});
      for (pb::FromWorker& message : outbox_.take()) send(std::move(message));
      for (pb::ToWorker message; socket_.receive(message);) accept(std::exchange(message, {}));
      if (Clock::now() >= sent_ + beat) send({});
    }
  }

 private:
  void send(pb::FromWorker message) {
    message.set_worker(start_.worker());
    socket_.send(message);
    sent_ = Clock::now();
  }

  void accept(pb::ToWorker message) {
    const std::scoped_lock lock(mutex_);
    if (message.has_reply()) {
      auto asker = askers_.extract(message.id());
      if (asker) asker.mapped().set_value(std::move(*message.mutable_reply()));
      return;
    }
    leases_.push_back(std::move(message));
    // tripodd bounds the leases, so each gets a thread at once. Threads are kept, since a child
    // process that is tied to its parent dies with the thread that forked it.
    if (leases_.size() > idle_threads_) {
      ++idle_threads_;
      std::thread([this] { work(); }).detach();
    }
    leased_.notify_one();
  }

  [[noreturn]] void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      leased_.wait(lock, [&] { return !leases_.empty(); });
      const pb::ToWorker lease = std::move(leases_.front());
      leases_.pop_front();
      --idle_threads_;
      lock.unlock();
      pb::FromWorker done = handle(lease);
      lock.lock();
      ++idle_threads_;
      outbox_.post(std::move(done));
    }
  }

  pb::FromWorker handle(const pb::ToWorker& lease) {
    pb::FromWorker done;
    done.set_id(lease.id());
    try {
      if (lease.has_task()) {
        const Caller caller([this](pb::Envelope call) { return exchange(std::move(call)); });
        const Ask ask = [&](const pb::Query& query) {
          pb::Question question;
          question.set_sha256(lease.task().sha256());
          *question.mutable_query() = query;
          return caller.ask<pb::Answer>(question);
        };
        *done.mutable_result() = handlers_.run(lease.task(), ask, caller);
      } else {
        const pb::Question& question = lease.question();
        *done.mutable_answer() = handlers_.answer(question.path(), question.query());
      }
    } catch (const std::exception& error) {
      done.mutable_result()->mutable_failure()->set_message(to_utf8(error.what()));
    }
    return done;
  }

  pb::Envelope exchange(pb::Envelope call) {
    pb::FromWorker message;
    *message.mutable_call() = std::move(call);
    std::future<pb::Envelope> reply;
    {
      const std::scoped_lock lock(mutex_);
      message.set_id(++calls_);
      reply = askers_[calls_].get_future();
    }
    outbox_.post(std::move(message));
    return reply.get();
  }

  const pb::WorkerStart& start_;
  const Handlers handlers_;
  Socket socket_;
  Clock::time_point sent_;
  Mailbox<pb::FromWorker> outbox_;

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable leased_;
  std::deque<pb::ToWorker> leases_;
  std::size_t idle_threads_ = 0;
  std::uint64_t calls_ = 0;
  std::map<std::uint64_t, std::promise<pb::Envelope>> askers_;
};

}  // namespace

int run_worker(int argc, char** argv,
               const std::function<Result<Handlers>(const pb::Settings&)>& start) {
  const auto refuse = [&](std::string_view why) {
    fmt::print(stderr, "{}: {}\n", program_invocation_short_name, why);
    return 2;
  };
  pb::WorkerStart launch;
  if (!was_launched(argc, argv, launch)) {
    return refuse("tripodd starts this program when it has work for it; see 'tripod --help'");
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launch.daemon_pid()) return refuse("tripodd has gone");
  std::signal(SIGPIPE, SIG_IGN);

  Result<Handlers> handlers = start(launch.settings());
  Result<Socket> socket =
      make_context(launch.settings().data_dir()).and_then([](const auto& context) {
        return Socket::connect(context, kWorkersSocket);
      });
  if (!socket) return refuse(socket.error().message);
  const std::string error = handlers ? "" : handlers.error().message;
  Worker worker(launch, std::move(handlers).value_or(Handlers{}), *std::move(socket));
  worker.serve(error);
  // A handler cannot be interrupted, and nobody is left to want its result.
  _exit(0);
}

}  // namespace tripod::bus
