#include "coordinator/daemon.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/process.h"
#include "base/text.h"
#include "coordinator/lookups.h"
#include "coordinator/office.h"
#include "coordinator/scheduler.h"
#include "coordinator/spool_watcher.h"
#include "jobs/allowances.h"
#include "jobs/tasks.h"
#include "jobs/versions.h"
#include "store/samples.h"

namespace tripod::coordinator {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 1s;
// How long an automatic daemon waits for the client that started it.
constexpr auto kFirstClientTime = 10s;
// Messages from one socket in one turn of the loop.
constexpr int kTurn = 64;

Result<UniqueFd> catch_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  // Whoever started us may have had it ignored, which would leave no child to reap.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGCHLD}) sigaddset(&signals, number);
  // Under nohup it stays ignored.
  if (struct sigaction hangup{};
      sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    sigaddset(&signals, SIGHUP);
  }
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  UniqueFd fd(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!fd) return fail_errno("cannot catch signals");
  return fd;
}

Result<pb::Versions> read_versions(const pb::Settings& settings) {
  return jobs::stage_versions(sibling_program(""), settings.overrides(), settings.data_dir());
}

struct Parts {
  UniqueFd signals;
  bus::Socket clients;
  bus::Socket workers;
  store::Store store;
  pb::Versions versions;
  verdict::Policy policy;
  std::unique_ptr<SpoolWatcher> spool;
};

class Daemon {
 public:
  Daemon(const pb::Settings& settings, bool automatic, Parts parts, const Log& log)
      : settings_(settings),
        automatic_(automatic),
        log_(log),
        parts_(std::move(parts)),
        default_model_(automatic ? pb::ModelSettings() : settings.model()),
        keyring_(default_model_),
        ledger_(parts_.store, settings.data_dir(), parts_.versions, parts_.policy),
        scheduler_(settings, ledger_, parts_.workers, workers_desk_, keyring_, log,
                   office_.changed) {
    for (Desk* desk : {&clients_desk_, &workers_desk_}) {
      desk->serve_later<pb::Question, pb::Answer>([this](pb::Question question, auto respond) {
        scheduler_.ask(std::move(question), std::move(respond));
      });
    }
    open_features(office_);
  }

  Result<> run(bus::Claim& claim) {
    for (const pb::Credential& credential : claim.credentials) keyring_.lend(credential);
    const jobs::Changes unfinished = TRIPOD_TRY(ledger_.recover());
    log_.info("tripodd {} serves {}{}; jobs resumed: {}", bus::version(), settings_.data_dir(),
              parts_.spool ? " and watches " + settings_.spool() : "", unfinished.size());
    note(unfinished);
    claim.starting = {};
    TRIPOD_TRY(scheduler_.dispatch());
    while (!stopping_) {
      bus::Socket::wait({&parts_.clients, &parts_.workers},
                        std::chrono::ceil<std::chrono::milliseconds>(next_tick_ - Clock::now()),
                        {parts_.signals.get(), clients_desk_.fd(), workers_desk_.fd(),
                         parts_.spool ? parts_.spool->arrivals().fd() : -1});
      TRIPOD_TRY(hear_workers());
      TRIPOD_TRY(hear_signals());
      TRIPOD_TRY(hear_spool());
      hear_clients();
      clients_desk_.finish();
      workers_desk_.finish();
      if (Clock::now() >= next_tick_) tick();
      if (!stopping_) TRIPOD_TRY(scheduler_.dispatch());
      TRIPOD_TRY(stop_if_idle());
    }
    return {};
  }

 private:
  Result<> hear_workers() {
    for (int turn = 0; turn < kTurn; ++turn) {
      pb::FromWorker message;
      const std::optional<bus::Peer> peer = parts_.workers.receive(message);
      if (!peer) break;
      TRIPOD_TRY(scheduler_.receive(*peer, std::move(message)));
    }
    return {};
  }

  Result<> hear_signals() {
    for (signalfd_siginfo signal{}; read(parts_.signals.get(), &signal, sizeof signal) > 0;) {
      if (signal.ssi_signo == SIGCHLD) {
        TRIPOD_TRY(scheduler_.reap());
      } else {
        stop(fmt::format("SIG{}", sigabbrev_np(static_cast<int>(signal.ssi_signo))));
      }
    }
    return {};
  }

  Result<> hear_spool() {
    if (!parts_.spool) return {};
    for (Arrival& arrival : parts_.spool->arrivals().take()) {
      const jobs::Changes changes = TRIPOD_TRY(submit(arrival.submission));
      spooled_.emplace(changes.front().job.id(), std::move(arrival));
      note(changes);
    }
    return {};
  }

  // A request that comes after the decision to stop is left unanswered, and its client turns to the
  // next daemon.
  void hear_clients() {
    for (int turn = 0; turn < kTurn && !stopping_; ++turn) {
      pb::Request request;
      const std::optional<bus::Peer> peer = parts_.clients.receive(request);
      if (!peer) break;
      if (request.has_call()) {
        clients_desk_.take(request.call(), [this, peer](pb::Envelope call) {
          pb::Reply reply;
          *reply.mutable_call() = std::move(call);
          parts_.clients.send(reply, *peer);
        });
        continue;
      }
      Result<pb::Reply> response = respond(*peer, request);
      pb::Reply reply;
      if (response) {
        reply = *std::move(response);
      } else {
        reply.set_error(to_utf8(response.error().message));
      }
      if (request.has_wait() && reply.job().state() == pb::Job::running) {
        clients_[*peer] = reply.job();
      } else {
        parts_.clients.send(reply, *peer);
      }
    }
  }

  Result<pb::Reply> respond(const bus::Peer& peer, const pb::Request& request) {
    pb::Reply reply;
    switch (request.request_case()) {
      case pb::Request::kHello:
        return greet(peer, request.hello());
      case pb::Request::kBye:
        clients_.erase(peer);
        TRIPOD_TRY(stop_if_idle());
        reply.set_exiting(stopping_);
        return reply;
      case pb::Request::kHandOver:
        if (!automatic_) {
          return fail("another tripodd, pid {}, already serves {}", getpid(), settings_.data_dir());
        }
        stop("handing over");
        keyring_.copy_to(reply);
        return reply;
      case pb::Request::kSubmit:
        return acknowledge(TRIPOD_TRY(submit(request.submit())));
      case pb::Request::kCancel:
        return acknowledge(TRIPOD_TRY(ledger_.cancel(request.cancel())));
      case pb::Request::kRetry:
        return acknowledge(TRIPOD_TRY(ledger_.retry(request.retry())));
      case pb::Request::kReload:
        TRIPOD_TRY(reload());
        return reply;
      case pb::Request::kRescore:
        return rescore(request.rescore());
      case pb::Request::kAllow:
        return record("added", TRIPOD_TRY(jobs::add_allowance(parts_.store, request.allow())));
      case pb::Request::kDisallow:
        return record("removed",
                      TRIPOD_TRY(jobs::remove_allowance(parts_.store, request.disallow())));
      case pb::Request::kWait:
        *reply.mutable_job() =
            jobs::status_of(TRIPOD_TRY(parts_.store.get(store::kJobs, request.wait())));
        if (reply.job().id().empty()) return fail("there is no such job");
        return reply;
      default:
        return look_up(parts_.store, request);
    }
  }

  Result<pb::Reply> greet(const bus::Peer& peer, const pb::Hello& hello) {
    if (hello.version() != bus::version()) {
      return fail("tripodd, pid {}, is version {} and this client is {}; restart tripodd", getpid(),
                  bus::version(), hello.version());
    }
    clients_[peer];
    patient_until_ = {};
    keyring_.lend(hello.credential());
    pb::Reply reply;
    pb::Welcome& welcome = *reply.mutable_welcome();
    welcome.set_pid(getpid());
    welcome.set_automatic(automatic_);
    *welcome.mutable_settings() = settings_;
    welcome.mutable_settings()->mutable_model()->clear_key();
    return reply;
  }

  Result<jobs::Changes> submit(pb::Submission submission) {
    if (!submission.has_model()) *submission.mutable_model() = default_model_;
    return ledger_.submit(submission);
  }

  Result<> reload() {
    verdict::Policy policy = TRIPOD_TRY(verdict::Policy::load(settings_.overrides()));
    if (!ledger_.adopt(TRIPOD_TRY(read_versions(settings_)), std::move(policy))) return {};
    scheduler_.replace_workers();
    note(TRIPOD_TRY(ledger_.recover()));
    return {};
  }

  Result<pb::Reply> rescore(const pb::Request::Rescore& request) {
    jobs::RescoredPage page = TRIPOD_TRY(ledger_.rescore(request));
    note(page.changes);
    pb::Reply reply;
    reply.set_next(page.next);
    *reply.mutable_rescoring() = std::move(page.rescoring);
    return reply;
  }

  pb::Reply record(std::string_view verb, const pb::Allowance& allowance) {
    log_.info("allowance {} {}: {} for {}, signer {}, until {}: {}", allowance.id(), verb,
              allowance.rule(), allowance.package(), allowance.signer(), allowance.expires(),
              allowance.reason());
    pb::Reply reply;
    *reply.add_allowances() = allowance;
    return reply;
  }

  Result<pb::Reply> acknowledge(const jobs::Changes& changes) {
    if (changes.empty()) return fail("there is no such job");
    note(changes);
    pb::Reply reply;
    *reply.mutable_job() = changes.front().job;
    return reply;
  }

  void note(const jobs::Changes& changes) {
    for (const jobs::Change& change : changes) {
      const pb::JobStatus& job = change.job;
      scheduler_.enqueue(change);
      const bool ended = job.state() != pb::Job::running;
      if (ended) {
        log_.info("{} {}: {}: {}", job.sha256(), pb::Job::State_Name(job.state()), job.name(),
                  job.reason());
      }
      if (ended || job.revision() != 0) release_from_spool(job);
      for (auto& [peer, awaited] : clients_) {
        if (awaited.id() != job.id()) continue;
        awaited = job;
        if (!ended) continue;
        pb::Reply reply;
        *reply.mutable_job() = std::exchange(awaited, {});
        parts_.clients.send(reply, peer);
      }
    }
  }

  void release_from_spool(const pb::JobStatus& job) {
    const bool was_read = job.revision() != 0 || job.state() == pb::Job::done;
    while (auto held = spooled_.extract(job.id())) {
      parts_.spool->release(std::move(held.mapped()), was_read ? "" : job.reason());
    }
  }

  void tick() {
    const auto now = Clock::now();
    // If it was we who stood still, the workers get a tick to show that they are alive.
    if (now - next_tick_ < kTick) scheduler_.expire(now);
    next_tick_ = now + kTick;
    // ZeroMQ tells of a client that was killed only when something is sent to it.
    std::erase_if(clients_, [&](const auto& client) {
      pb::Reply ping;
      ping.set_ping(true);
      if (!client.second.id().empty()) *ping.mutable_job() = client.second;
      return !parts_.clients.send(ping, client.first);
    });
  }

  Result<> stop_if_idle() {
    if (stopping_ || !automatic_ || !clients_.empty() || Clock::now() < patient_until_) return {};
    if (TRIPOD_TRY(parts_.store.get(store::kTotals, "")).running() == 0) stop("idle");
    return {};
  }

  void stop(std::string_view why) {
    log_.info("stopping: {}", why);
    stopping_ = true;
  }

  const pb::Settings& settings_;
  const bool automatic_;
  const Log& log_;
  Parts parts_;
  // What one client configured must not send another's samples to a model.
  const pb::ModelSettings default_model_;
  Keyring keyring_;
  jobs::Ledger ledger_;
  const Office office_{.settings = settings_,
                       .log = log_,
                       .store = parts_.store,
                       .ledger = ledger_,
                       .changed = [this](const jobs::Changes& changes) { note(changes); },
                       .clients = clients_desk_,
                       .workers = workers_desk_};
  Desk clients_desk_;
  Desk workers_desk_;
  Scheduler scheduler_;

  std::map<bus::Peer, pb::JobStatus> clients_;   // With the job that each waits for, if any.
  std::multimap<std::string, Arrival> spooled_;  // By job.
  Clock::time_point next_tick_ = Clock::now() + kTick;
  Clock::time_point patient_until_ = Clock::now() + kFirstClientTime;
  bool stopping_ = false;
};

}  // namespace

Result<> serve(const pb::Settings& settings, bool automatic, bus::Claim& claim, const Log& log) {
  UniqueFd signals = TRIPOD_TRY(catch_signals());
  const auto context = TRIPOD_TRY(bus::make_context(settings.data_dir()));
  bus::Socket clients = TRIPOD_TRY(bus::Socket::listen(context, bus::kClientsSocket));
  bus::Socket workers = TRIPOD_TRY(bus::Socket::listen(context, bus::kWorkersSocket));
  pb::Versions versions = TRIPOD_TRY(read_versions(settings));
  verdict::Policy policy = TRIPOD_TRY(verdict::Policy::load(settings.overrides()));
  store::Store store = TRIPOD_TRY(store::Store::open(
      settings.data_dir(), [log](std::string_view text) { log.warn("RocksDB: {}", text); }));
  store::sweep_incoming(settings.data_dir());
  std::unique_ptr<SpoolWatcher> spool;
  if (!automatic && !settings.spool().empty()) {
    spool = std::make_unique<SpoolWatcher>(settings, log);
  }
  Parts parts{std::move(signals),  std::move(clients), std::move(workers), std::move(store),
              std::move(versions), std::move(policy),  std::move(spool)};
  return Daemon(settings, automatic, std::move(parts), log).run(claim);
}

}  // namespace tripod::coordinator
