#include "coordinator/daemon.h"

#include <unistd.h>

#include <algorithm>
#include <deque>

#include "base/hash.h"
#include "base/process.h"
#include "base/settings.h"
#include "base/text.h"
#include "bus/launch.h"
#include "coordinator/gateway.h"
#include "coordinator/lookups.h"
#include "coordinator/notifier.h"
#include "coordinator/office.h"
#include "coordinator/scheduler.h"
#include "coordinator/signals.h"
#include "coordinator/spool_watcher.h"
#include "coordinator/supervisor.h"
#include "jobs/allowances.h"
#include "jobs/tasks.h"
#include "jobs/versions.h"
#include "proto/queue.pb.h"
#include "store/samples.h"

namespace tripod::coordinator {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 1s;
// How long an automatic daemon waits for the client that started it.
constexpr auto kFirstClientTime = 10s;
// How long an automatic daemon with no client stays for jobs that cannot advance.
constexpr auto kStandstillTime = 1h;

Result<pb::Versions> read_versions(const pb::Settings& settings) {
  pb::Versions versions = TRIPOD_TRY(
      jobs::stage_versions(sibling_program(""), settings.overrides(), settings.data_dir()));
  // What the outside tools print is a part of the prompts.
  for (const pb::OutsideTool& tool : settings.extractor().tools()) {
    const std::string both = versions.prompts() + tool.SerializeAsString();
    versions.set_prompts(sha256(as_bytes(both)).substr(0, versions.prompts().size()));
  }
  return versions;
}

struct Client {
  pb::JobStatus awaited;  // If it waits for a job.
  bool patient = false;
};

struct Parts {
  std::vector<std::string_view> programs;  // The workers that run on this host.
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
        companions_(log),
        scheduler_(office_, keyring_, [this](std::string_view program) { return demand(program); }),
        supervisor_(settings, std::move(parts_.workers), scheduler_, log) {
    for (Desk* desk : {&clients_desk_, &workers_desk_}) {
      desk->serve_later<pb::Question, pb::Answer>([this](pb::Question question, auto respond) {
        scheduler_.ask(std::move(question), std::move(respond));
      });
    }
    clients_desk_.serve<pb::QueueRequest>(
        [this](const pb::QueueRequest&) -> Result<pb::QueueState> { return office_.queue(); });
  }

  Result<Ending> run(bus::Claim& claim) {
    for (const pb::Credential& credential : claim.credentials) keyring_.lend(credential);
    TRIPOD_TRY(scheduler_.open());
    if (!automatic_ && !settings_.cluster().listen().empty()) {
      gateway_ = TRIPOD_TRY(Gateway::open(settings_, scheduler_, log_));
    }
    TRIPOD_TRY(open_features(office_));
    const std::uint64_t resumed = TRIPOD_TRY(parts_.store.get(store::kTotals, "")).running();
    log_.event("started", {{"version", bus::version()}, {"jobs", resumed}})
        .info("tripodd {} serves {}{}; jobs resumed: {}", bus::version(), settings_.data_dir(),
              parts_.spool ? " and watches " + settings_.spool() : "", resumed);
    claim.starting = {};
    notifier_.tell("READY=1");
    scheduler_.dispatch();
    while (!stopping_) turn();
    return ending_;
  }

 private:
  void turn() {
    bus::Socket::wait(
        {&parts_.clients, &supervisor_.socket(), gateway_ ? &gateway_->socket() : nullptr},
        std::chrono::ceil<std::chrono::milliseconds>(next_tick_ - Clock::now()),
        {parts_.signals.get(), clients_desk_.fd(), workers_desk_.fd(),
         gateway_ ? gateway_->fd() : -1, parts_.spool ? parts_.spool->arrivals().fd() : -1});
    supervisor_.listen();
    if (gateway_) gateway_->listen();
    hear_signals();
    hear_clients();
    clients_desk_.finish();
    workers_desk_.finish();
    if (Clock::now() >= next_tick_) tick();
    hear_spool();
    if (stopping_) return;
    release_impatient();
    scheduler_.dispatch();
    if (drain_until_ && !scheduler_.has_tasks()) {
      stop("no task is under way");
    } else if (drain_until_ && Clock::now() >= *drain_until_) {
      stop("the tasks that are still under way will be done again");
    }
    stop_if_idle();
  }

  bool demand(std::string_view program) {
    const bool runs_here = std::ranges::count(parts_.programs, program) != 0;
    if (runs_here) supervisor_.demand(program);
    return runs_here;
  }

  pb::QueueState queue_state() const {
    pb::QueueState state = scheduler_.state();
    if (gateway_) gateway_->describe(state);
    return state;
  }

  void hear_signals() {
    const Signals signals = read_signals(parts_.signals.get());
    for (const std::string& signal : signals.stops) {
      if (drain_until_ || !scheduler_.has_tasks()) return stop(signal);
      const std::chrono::seconds time(settings_.daemon().drain_seconds());
      log_.event("draining")
          .info("{}: the tasks under way have {} s to finish", signal, time.count());
      drain_until_ = Clock::now() + time;
      scheduler_.drain();
    }
    if (signals.child_ended) {
      supervisor_.reap([this](pid_t pid, int status) { companions_.ended(pid, status); });
    }
  }

  // The spool hands over only so many files at once, so `arrivals_` stays small.
  void hear_spool() {
    if (!parts_.spool) return;
    std::ranges::move(parts_.spool->arrivals().take(), std::back_inserter(arrivals_));
    for (; !arrivals_.empty() && scheduler_.can_write(); arrivals_.pop_front()) {
      const Result<jobs::Changes> changes = submit(arrivals_.front().submission);
      if (!changes) return scheduler_.suffer(changes.error());
      spooled_.emplace(changes->front().job.id(), std::move(arrivals_.front()));
      note(*changes);
    }
  }

  // A request that comes after the decision to stop is left unanswered, and its client turns to the
  // next daemon.
  void hear_clients() {
    for (int turn = 0; turn < bus::kTurn && !stopping_; ++turn) {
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
        clients_[*peer] = {reply.job(), request.patient()};
      } else {
        for (pb::JobStatus& job : *reply.mutable_jobs()) scheduler_.explain(job, true);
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
        stop_if_idle();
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
    *welcome.mutable_settings() = bus::without_secrets(settings_);
    return reply;
  }

  Result<jobs::Changes> submit(pb::Submission submission) {
    if (!submission.has_model()) *submission.mutable_model() = default_model_;
    return ledger_.submit(submission);
  }

  Result<> reload() {
    verdict::Policy policy = TRIPOD_TRY(verdict::Policy::load(settings_.overrides()));
    if (!ledger_.adopt(TRIPOD_TRY(read_versions(settings_)), std::move(policy))) return {};
    supervisor_.stop_all("was stopped, to read the changed overrides");
    return gateway_ ? gateway_->reload() : Result<>();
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
    if (!changes.front().job.bulk()) scheduler_.wake(changes.front().job);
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
        const std::string& state = pb::Job::State_Name(job.state());
        log_.event("job_ended", {{"sha256", job.sha256()},
                                 {"state", state},
                                 {"name", job.name()},
                                 {"batch", job.batch()},
                                 {"reason", job.reason()}})
            .info("{} {}: {}: {}", job.sha256(), state, job.name(), job.reason());
      }
      if (ended || job.revision() != 0) release_from_spool(job);
      for (auto& [peer, client] : clients_) {
        if (client.awaited.id() != job.id()) continue;
        client.awaited = job;
        if (ended) release(peer, client);
      }
    }
  }

  void release(const bus::Peer& peer, Client& client) {
    pb::Reply reply;
    *reply.mutable_job() = std::exchange(client.awaited, {});
    parts_.clients.send(reply, peer);
  }

  // Ends the wait of those whose backend stays down. An automatic daemon would otherwise outlive a
  // `scan` for that job's sake, so there the job ends too.
  void release_impatient() {
    for (auto& [peer, client] : clients_) {
      if (client.patient || client.awaited.id().empty()) continue;
      const std::optional<std::string> why = scheduler_.press(client.awaited);
      if (!why) continue;
      if (automatic_ && !client.awaited.bulk()) {
        note(ledger_.abandon(client.awaited.id(), *why).value_or(jobs::Changes()));
        if (client.awaited.id().empty()) continue;
      }
      client.awaited.set_reason(*why + "; tripodd keeps trying");
      release(peer, client);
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
    const bool on_time = now - std::exchange(next_tick_, now + kTick) < kTick;
    if (on_time) {
      supervisor_.expire(now);
      scheduler_.expire(now);
    }
    if (gateway_) gateway_->tick(on_time);
    scheduler_.look_at_disk();
    companions_.tick();
    notifier_.tell("WATCHDOG=1");
    // ZeroMQ tells of a client that was killed only when something is sent to it.
    std::erase_if(clients_, [&](const auto& client) {
      pb::Reply ping;
      ping.set_ping(true);
      if (!client.second.awaited.id().empty()) {
        scheduler_.explain(*ping.mutable_job() = client.second.awaited, false);
      }
      return !parts_.clients.send(ping, client.first);
    });
  }

  void stop_if_idle() {
    if (stopping_ || !automatic_ || !clients_.empty() || Clock::now() < patient_until_) return;
    if (!companions_.busy() && scheduler_.is_idle(kStandstillTime)) stop("idle");
  }

  void restart() {
    stop("restarting");
    ending_ = Ending::kRestart;
  }

  void stop(std::string_view why) {
    log_.event("stopping").info("stopping: {}", why);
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
                       .automatic = automatic_,
                       .log = log_,
                       .store = parts_.store,
                       .ledger = ledger_,
                       .changed = [this](const jobs::Changes& changes) { note(changes); },
                       .clients = clients_desk_,
                       .workers = workers_desk_,
                       .companions = companions_,
                       .queue = [this] { return queue_state(); },
                       .restart = [this] { restart(); }};
  Notifier notifier_;
  Desk clients_desk_;
  Desk workers_desk_;
  Companions companions_;
  Scheduler scheduler_;
  Supervisor supervisor_;
  std::unique_ptr<Gateway> gateway_;

  std::map<bus::Peer, Client> clients_;
  std::deque<Arrival> arrivals_;                 // Not yet submitted.
  std::multimap<std::string, Arrival> spooled_;  // By job.
  Clock::time_point next_tick_ = Clock::now() + kTick;
  Clock::time_point patient_until_ = Clock::now() + kFirstClientTime;
  std::optional<Clock::time_point> drain_until_;
  bool stopping_ = false;
  Ending ending_ = Ending::kExit;
};

}  // namespace

Result<Ending> serve(const pb::Settings& settings, bool automatic, bus::Claim& claim,
                     const Log& log) {
  // No node joins an automatic daemon.
  auto programs = TRIPOD_TRY(programs_of((automatic ? default_settings() : settings).cluster()));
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
  Parts parts{std::move(programs), std::move(signals),  std::move(clients), std::move(workers),
              std::move(store),    std::move(versions), std::move(policy),  std::move(spool)};
  return Daemon(settings, automatic, std::move(parts), log).run(claim);
}

}  // namespace tripod::coordinator
