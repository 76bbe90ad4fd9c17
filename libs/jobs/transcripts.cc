#include "jobs/transcripts.h"

#include <algorithm>
#include <tuple>

#include "base/hash.h"
#include "store/tables.h"
#include "store/timestamp.h"

namespace tripod::jobs {
namespace {

using pb::RecordedCall;
using Found = Result<std::optional<RecordedCall>>;

std::string owner_of(const RecordedCall& call) { return call.sha256() + '/' + call.request_hash(); }

std::string answer_key(const RecordedCall& call) {
  return sha256(as_bytes(call.request_hash() + call.served()));
}

std::string today() { return store::timestamp().substr(0, sizeof "2026-01-31" - 1); }

Result<> append(const store::Store& store, store::Batch& batch, RecordedCall& call) {
  const auto latest = TRIPOD_TRY(
      store.scan(kCalls, {.prefix = owner_of(call) + '/', .limit = 1, .backwards = true}));
  call.set_attempt(latest.empty() ? 1 : latest.front().record.attempt() + 1);
  call.set_time(store::timestamp());
  pb::CallKey place;
  place.set_key(store::numbered(owner_of(call), call.attempt()));
  batch.put(kCalls, place.key(), call);
  // A replay names no served model, and so leaves the cache as it is.
  if (call.outcome() == RecordedCall::answered && !call.served().empty()) {
    batch.put(kAnswers, answer_key(call), place);
  }
  return {};
}

Found copy_into(store::Store& store, const RecordedCall& wanted, RecordedCall call) {
  if (call.replayed_from().empty()) call.set_replayed_from(call.sha256());
  call.set_sha256(wanted.sha256());
  call.set_transcript(wanted.transcript());
  call.set_run(wanted.run());
  call.set_lead(wanted.lead());
  call.set_served(wanted.served());
  call.clear_milliseconds();
  store::Batch batch(store);
  TRIPOD_TRY(append(store, batch, call));
  TRIPOD_TRY(batch.commit(store::Sync::kProcess));
  return call;
}

}  // namespace

void begin_run(pb::Job& job, bool from_start) {
  if (job.state() == pb::Job::running || job.model().url().empty()) return;
  job.set_run(job.run() + 1);
  if (!from_start) return;
  job.set_pass(job.pass() + 1);
  job.mutable_versions()->clear_prompts();
}

void name_transcript(const pb::Job& job, const pb::Ticket& ticket, pb::Task& task) {
  const pb::Versions& made_by = job.versions();
  const std::string analysis = fmt::format("{} {} {} {} {}", job.id(), job.pass(),
                                           made_by.extractor(), made_by.rules(), made_by.prompts());
  task.set_transcript(sha256(as_bytes(analysis)).substr(0, 16));
  task.set_run(job.run());
  const bool reads_lead =
      ticket.kind() == pb::Ticket::explore || ticket.kind() == pb::Ticket::review;
  task.set_lead_number(reads_lead ? ticket.inquiry() + 1 : 0);
}

Found find_own_call(store::Store& store, const pb::CallWanted& wanted) {
  const RecordedCall& asked = wanted.call();
  const bool is_replay = wanted.model().replay();
  auto rows = TRIPOD_TRY(store.scan(kCalls, {.prefix = owner_of(asked) + '/', .backwards = true}));
  for (auto& [key, call] : rows) {
    if (call.transcript() != asked.transcript() || call.lead() != asked.lead()) continue;
    if (is_replay || call.outcome() == RecordedCall::answered || call.run() == asked.run()) {
      return std::move(call);
    }
  }
  if (!is_replay || rows.empty()) return std::nullopt;
  return copy_into(store, asked, std::move(rows.front().record));
}

Found find_answer(store::Store& store, const RecordedCall& wanted) {
  const pb::CallKey place = TRIPOD_TRY(store.get(kAnswers, answer_key(wanted)));
  if (place.key().empty()) return std::nullopt;
  RecordedCall call = TRIPOD_TRY(store.get(kCalls, place.key()));
  const bool fits = call.max_reply_tokens() <= wanted.max_reply_tokens() ||
                    call.usage().completion_tokens() <= wanted.max_reply_tokens();
  if (!fits || answer_key(call) != answer_key(wanted) || call.outcome() != RecordedCall::answered) {
    return std::nullopt;
  }
  return copy_into(store, wanted, std::move(call));
}

Result<> record_call(store::Store& store, RecordedCall call) {
  store::Batch batch(store);
  TRIPOD_TRY(append(store, batch, call));
  pb::Spending spent = TRIPOD_TRY(spent_today(store));
  spent.set_calls(spent.calls() + 1);
  spent.set_tokens(spent.tokens() + call.usage().prompt_tokens() +
                   call.usage().completion_tokens());
  spent.set_cost(spent.cost() + call.usage().cost());
  batch.put(kSpending, spent.day(), spent);
  return batch.commit(store::Sync::kProcess);
}

Result<pb::Spending> spent_today(const store::Store& store) {
  const std::string day = today();
  pb::Spending spent = TRIPOD_TRY(store.get(kSpending, day));
  spent.set_day(day);
  return spent;
}

Result<pb::Trace> read_trace(const store::Store& store, const pb::TraceWanted& wanted) {
  auto rows = TRIPOD_TRY(store.scan(kCalls, {.prefix = wanted.sha256() + '/'}));
  std::ranges::sort(rows, {}, [](const auto& row) { return std::tie(row.record.time()); });
  pb::Trace trace;
  trace.set_sha256(wanted.sha256());
  if (rows.empty()) return trace;
  const std::string transcript =
      wanted.transcript().empty() ? rows.back().record.transcript() : wanted.transcript();
  std::erase_if(rows, [&](const auto& row) { return row.record.transcript() != transcript; });
  // Leads are read side by side, and their calls would otherwise be mixed.
  auto from = rows.begin();
  while (from != rows.end()) {
    const auto reads_no_lead = [](const auto& row) { return row.record.lead() == 0; };
    from = std::find_if_not(from, rows.end(), reads_no_lead);
    const auto to = std::find_if(from, rows.end(), reads_no_lead);
    std::ranges::stable_sort(from, to, {}, [](const auto& row) { return row.record.lead(); });
    from = to;
  }
  for (auto& row : rows) *trace.add_calls() = std::move(row.record);
  return trace;
}

Result<> forget_call(store::Batch& batch, const store::Row<RecordedCall>& row) {
  batch.erase(kCalls, row.key);
  const std::string answer = answer_key(row.record);
  if (TRIPOD_TRY(batch.get(kAnswers, answer)).key() == row.key) batch.erase(kAnswers, answer);
  return {};
}

}  // namespace tripod::jobs
