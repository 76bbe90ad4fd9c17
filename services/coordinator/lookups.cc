#include "coordinator/lookups.h"

#include "jobs/allowances.h"
#include "jobs/comparison.h"
#include "jobs/tasks.h"
#include "store/reports.h"

namespace tripod::coordinator {
namespace {

constexpr std::size_t kPageRows = 256;

template <class Record, class Add>
Result<pb::Reply> page(const store::Store& store, store::Table<Record> table,
                       const std::string& prefix, const std::string& after, const Add& add) {
  pb::Reply reply;
  const auto rows = TRIPOD_TRY(store.scan(table, {prefix, after, kPageRows}));
  for (const auto& row : rows) add(reply, row.record);
  if (rows.size() == kPageRows) reply.set_next(rows.back().key);
  return reply;
}

Result<pb::Reply> find_jobs(const store::Store& store, const pb::Request::Jobs& wanted) {
  if (wanted.state() == pb::Job::no_state) {
    return page(
        store, store::kJobs, wanted.prefix(), wanted.after(),
        [](pb::Reply& reply, const auto& job) { *reply.add_jobs() = jobs::status_of(job); });
  }
  return page(store, store::kJobsByState, store::state_prefix(wanted.state()) + wanted.prefix(),
              wanted.after(), [](pb::Reply& reply, const auto& job) { *reply.add_jobs() = job; });
}

Result<pb::Reply> compare(const store::Store& store, const pb::Request::Show& earlier) {
  const pb::Listing listing = TRIPOD_TRY(store.get(store::kListings, earlier.sha256()));
  const auto allowances = TRIPOD_TRY(jobs::Allowances::load(store));
  const auto outcome = [&](std::uint32_t revision) -> Result<jobs::Outcome> {
    return jobs::outcome_of(
        TRIPOD_TRY(store.get(store::kReports, store::numbered(earlier.sha256(), revision))),
        allowances);
  };
  const jobs::Outcome before = TRIPOD_TRY(outcome(earlier.revision()));
  const jobs::Outcome after = TRIPOD_TRY(outcome(listing.revision()));
  pb::Reply reply;
  jobs::compare(listing, before, after, *reply.mutable_rescoring());
  return reply;
}

}  // namespace

Result<pb::Reply> look_up(const store::Store& store, const pb::Request& request) {
  pb::Reply reply;
  switch (request.request_case()) {
    case pb::Request::kJobs:
      return find_jobs(store, request.jobs());
    case pb::Request::kMembers:
      return page(store, store::kMembers, request.members().job() + "/", request.members().after(),
                  [](pb::Reply& to, const auto& member) { *to.add_members() = member; });
    case pb::Request::kShow:
      *reply.mutable_report() =
          TRIPOD_TRY(store::read_report(store, request.show().sha256(), request.show().revision()));
      TRIPOD_TRY(jobs::Allowances::load(store)).present(*reply.mutable_report());
      return reply;
    case pb::Request::kCompare:
      return compare(store, request.compare());
    case pb::Request::kAllowances:
      for (const pb::Allowance& allowance : TRIPOD_TRY(jobs::Allowances::load(store)).all()) {
        *reply.add_allowances() = allowance;
      }
      return reply;
    case pb::Request::kTotals:
      *reply.mutable_totals() = TRIPOD_TRY(store.get(store::kTotals, ""));
      return reply;
    default:
      return fail("tripodd does not know this request; restart it");
  }
}

}  // namespace tripod::coordinator
