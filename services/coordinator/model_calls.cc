#include "coordinator/model_calls.h"

#include <algorithm>
#include <list>
#include <ranges>

#include "base/local_models.h"
#include "base/text.h"
#include "coordinator/local_model.h"
#include "jobs/transcripts.h"

namespace tripod::coordinator {
namespace {

using pb::CallGrant;

CallGrant denial(pb::Failure::Cause cause, std::string_view why) {
  CallGrant grant;
  grant.mutable_denied()->set_cause(cause);
  grant.mutable_denied()->set_message(to_utf8(why));
  return grant;
}

CallGrant replay_of(pb::RecordedCall call) {
  CallGrant grant;
  call.clear_messages();
  *grant.mutable_recorded() = std::move(call);
  return grant;
}

class Permits {
 public:
  explicit Permits(const Office& office) : office_(office), local_(office, [this] { advance(); }) {}

  void begin(pb::CallWanted wanted, const Desk::Respond<CallGrant>& respond) {
    if (conclude(settle(wanted), respond)) return;
    waiting_.push_back({office_.workers.caller(), std::move(wanted), respond});
    advance();
  }

  Result<pb::CallNoted> end(const pb::CallEnded& ended) {
    const auto held = held_.find(ended.permit());
    if (held == held_.end() || held->second.worker != office_.workers.caller()) {
      return fail("tripodd gave no such permit");
    }
    if (ended.has_call()) {
      pb::RecordedCall call = ended.call();
      call.MergeFrom(held->second.wanted.call());
      // The reply is paid for, so the task goes on with it regardless.
      if (const Result<> kept = jobs::record_call(office_.store, std::move(call)); !kept) {
        office_.log.warn("a model call could not be recorded: {}", kept.error().message);
      }
    }
    release(held);
    advance();
    return pb::CallNoted();
  }

  void forget(std::uint64_t worker) {
    std::erase_if(waiting_, [&](const Caller& each) { return each.worker == worker; });
    for (auto held = held_.begin(); held != held_.end();) {
      held = held->second.worker == worker ? release(held) : std::next(held);
    }
    advance();
  }

  void start_local(const pb::ModelSettings& model,
                   const Desk::Respond<pb::LocalEndpoint>& respond) {
    clients_.emplace_back(model, respond);
    advance();
  }

 private:
  struct Caller {
    std::uint64_t worker = 0;
    pb::CallWanted wanted;
    Desk::Respond<CallGrant> respond;
  };
  using Held = std::map<std::uint64_t, Caller>;       // By permit.
  using Decision = Result<std::optional<CallGrant>>;  // Nothing: not yet.

  static bool is_local(const pb::CallWanted& wanted) { return wanted.call().url() == kLocalUrl; }

  // Whether there was anything to respond. An Error is the store's, and the task can wait for it.
  static bool conclude(const Decision& decision, const Desk::Respond<CallGrant>& respond) {
    if (decision && !*decision) return false;
    respond(decision ? **decision : denial(pb::Failure::disk, decision.error().message));
    return true;
  }

  // What needs no backend, and no wait.
  Decision settle(pb::CallWanted& wanted) {
    if (auto own = TRIPOD_TRY(jobs::find_own_call(office_.store, wanted))) {
      return replay_of(*std::move(own));
    }
    if (wanted.model().replay()) {
      return denial(pb::Failure::backend,
                    fmt::format("--replay: no such call of the {} is recorded for this sample, URL "
                                "and model; scan it without --replay",
                                wanted.call().agent()));
    }
    if (is_local(wanted)) {
      const Result<std::string> identity = local_.identity(wanted.model());
      if (!identity) return denial(pb::Failure::backend, identity.error().message);
      wanted.mutable_call()->set_served(*identity);
    }
    if (!wanted.call().served().empty()) return std::nullopt;
    CallGrant grant;
    grant.set_identify(true);
    return grant;
  }

  // First come, first served, but a call that must wait holds up no other.
  void advance() {
    std::erase_if(waiting_, [this](const Caller& caller) {
      return conclude(decide(caller), caller.respond);
    });
    std::erase_if(clients_, [this](const auto& client) {
      const auto endpoint = local_.demand(client.first);
      if (endpoint && !*endpoint) return false;
      client.second(endpoint.map([](const auto& ready) { return *ready; }));
      return true;
    });
  }

  Decision decide(const Caller& caller) {
    const pb::CallWanted& wanted = caller.wanted;
    const pb::RecordedCall& call = wanted.call();
    std::uint64_t reserved = 0;
    std::uint32_t in_flight = 0;
    for (const Caller& other : std::views::values(held_)) {
      // Variants of an app come in together, and the first one's answer will serve the rest.
      const bool is_same = other.wanted.call().request_hash() == call.request_hash();
      if (is_same && !wanted.model().fresh()) return std::nullopt;
      reserved += other.wanted.most_tokens();
      if (other.wanted.call().url() == call.url()) ++in_flight;
    }
    if (!wanted.model().fresh()) {
      if (auto answer = TRIPOD_TRY(jobs::find_answer(office_.store, call))) {
        return replay_of(*std::move(answer));
      }
    }
    const std::uint64_t cap = office_.settings.model().daily_tokens();
    const pb::Spending spent = TRIPOD_TRY(jobs::spent_today(office_.store));
    if (spent.tokens() + wanted.most_tokens() > cap) return deny_for_today(spent, cap);
    const std::uint32_t limit = is_local(wanted) ? office_.settings.local_model().slots()
                                                 : office_.settings.model().parallel_requests();
    if (in_flight >= limit || spent.tokens() + reserved + wanted.most_tokens() > cap) {
      return std::nullopt;
    }
    return permit(caller);
  }

  std::optional<CallGrant> permit(const Caller& caller) {
    CallGrant grant;
    if (is_local(caller.wanted)) {
      const auto endpoint = local_.demand(caller.wanted.model());
      if (!endpoint) return denial(pb::Failure::backend, endpoint.error().message);
      if (!*endpoint) return std::nullopt;
      *grant.mutable_local() = **endpoint;
      local_.hold();
    }
    grant.set_permit(++last_permit_);
    held_.emplace(last_permit_, caller);
    return grant;
  }

  CallGrant deny_for_today(const pb::Spending& spent, std::uint64_t cap) {
    const std::string why =
        fmt::format("the daily cap of {} tokens (model.daily_tokens) is reached", cap);
    if (std::exchange(capped_on_, spent.day()) != spent.day()) {
      office_.log.event("daily_cap", {{"cap", cap}, {"tokens", spent.tokens()}})
          .warn("{}; until 00:00 UTC, jobs finish on the rules", why);
    }
    return denial(pb::Failure::daily_cap, why);
  }

  Held::iterator release(Held::iterator held) {
    if (is_local(held->second.wanted)) local_.release();
    return held_.erase(held);
  }

  const Office office_;
  LocalModel local_;
  std::list<Caller> waiting_;
  std::list<std::pair<pb::ModelSettings, Desk::Respond<pb::LocalEndpoint>>> clients_;
  Held held_;
  std::uint64_t last_permit_ = 0;
  std::string capped_on_;
};

}  // namespace

void serve_model_calls(const Office& office) {
  const auto permits = std::make_shared<Permits>(office);
  office.workers.serve_later<pb::CallWanted, CallGrant>(
      [permits](pb::CallWanted wanted, const auto& respond) {
        permits->begin(std::move(wanted), respond);
      });
  office.workers.serve<pb::CallEnded>(
      [permits](const pb::CallEnded& ended) { return permits->end(ended); });
  office.workers.on_gone([permits](std::uint64_t worker) { permits->forget(worker); });

  office.clients.serve_later<pb::LocalModelWanted, pb::LocalEndpoint>(
      [permits](const pb::LocalModelWanted& wanted, const auto& respond) {
        permits->start_local(wanted.model(), respond);
      });
  office.clients.serve_aside<pb::TraceWanted>(
      [&store = office.store](const pb::TraceWanted& wanted, const std::stop_token&) {
        return jobs::read_trace(store, wanted);
      });
  office.clients.serve<pb::SpendingWanted>([office](const pb::SpendingWanted&) {
    Result<pb::Spending> spent = jobs::spent_today(office.store);
    if (spent) spent->set_cap(office.settings.model().daily_tokens());
    return spent;
  });
}

}  // namespace tripod::coordinator
