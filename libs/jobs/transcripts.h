// Recorded model calls. The one table is each analysis's transcript, the cache across variants of
// an app, what a restarted job resumes from, and what a replay reads.
#pragma once

#include <optional>
#include <string>

#include "proto/job.pb.h"
#include "proto/transcript.pb.h"
#include "store/store.h"

namespace tripod::jobs {

// By the sample's hash, the request's hash and the attempt. Each sample has its own copy of a reply
// that it shares, so samples are exported and pruned one by one.
inline constexpr store::Table<pb::RecordedCall> kCalls{'c'};
// The latest answer, by a hash of the request's hash and the served model. Its call may be gone.
inline constexpr store::Table<pb::CallKey> kAnswers{'h'};
// By day, as 2026-01-31.
inline constexpr store::Table<pb::Spending> kSpending{'d'};

// For when a user submits or retries `job`, before it is opened. Unless it is running, its failed
// calls will be made again; with `from_start`, its leads are read again, into a new transcript.
void begin_run(pb::Job& job, bool from_start);

// Says which transcript the calls of `task` go into. A job starts a new one whenever it reads its
// leads afresh.
void name_transcript(const pb::Job& job, const pb::Ticket& ticket, pb::Task& task);

// The call of the same sample that stands in for `wanted`. In a replay that is the latest, however
// it went. Otherwise it is one of the same transcript, and a failure counts only within its run.
Result<std::optional<pb::RecordedCall>> find_own_call(store::Store& store,
                                                      const pb::CallWanted& wanted);

// The answer that the same model gave to the same request, for whatever sample. It is copied into
// the transcript of `wanted`.
Result<std::optional<pb::RecordedCall>> find_answer(store::Store& store,
                                                    const pb::RecordedCall& wanted);

// Stores a call that reached a backend, and adds it to today's spending.
Result<> record_call(store::Store& store, pb::RecordedCall call);

Result<pb::Spending> spent_today(const store::Store& store);

Result<pb::Trace> read_trace(const store::Store& store, const pb::TraceWanted& wanted);

// Has `batch` erase a row of kCalls, and what points to it.
Result<> forget_call(store::Batch& batch, const store::Row<pb::RecordedCall>& row);

}  // namespace tripod::jobs
