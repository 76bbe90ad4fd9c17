#include "records/retention.h"

#include <condition_variable>
#include <mutex>

#include "coordinator/records.h"
#include "records/prune.h"

namespace tripod::coordinator {
namespace {

using namespace std::chrono_literals;
using Request = pb::PruneRequest;

constexpr auto kBetweenRounds = 1h;

// These two respond on a later turn of the loop.
void prune_page(const Office& office, const Request& request,
                const Desk::Respond<pb::Pruned>& respond) {
  office.clients.run_aside([&office, request, respond](const std::stop_token&) -> Desk::Finish {
    if (request.kind() != Request::samples) {
      return
          [&office, request, respond] { respond(records::prune_records(office.store, request)); };
    }
    return [respond, pruned = records::prune_files(office.store, request)] { respond(pruned); };
  });
}

void reclaim(const Office& office, const Desk::Respond<pb::Census>& respond) {
  office.clients.run_aside([&office, respond](const std::stop_token& stop) -> Desk::Finish {
    const bool wanted = records::is_worth_compacting(office.store).value_or(false);
    const Result<> done = wanted ? office.store.compact(stop) : Result<>();
    return [&office, respond, wanted, done] {
      respond(done.and_then(
          [&] { return wanted ? records::note_compacted(office.store) : pb::Census(); }));
    };
  });
}

// What is left of one round, with the page that is next at the back.
struct Round {
  std::vector<Request> requests;
  std::uint64_t items = 0;
  std::uint64_t bytes = 0;
};

void begin_round(const Office& office);

void rest(const Office& office) {
  office.clients.run_aside([&office](const std::stop_token& stop) -> Desk::Finish {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, kBetweenRounds, [] { return false; });
    return [&office] { begin_round(office); };
  });
}

void continue_round(const Office& office, const Round& round) {
  if (round.requests.empty()) {
    return reclaim(office, [&office](const Result<pb::Census>& done) {
      if (!done) office.log.warn("retention: {}", done.error().message);
      rest(office);
    });
  }
  prune_page(office, round.requests.back(), [&office, round](const Result<pb::Pruned>& page) {
    Round next = round;
    Request& request = next.requests.back();
    if (page) {
      next.items += page->items_size();
      for (const pb::Pruned::Item& item : page->items()) next.bytes += item.bytes();
      request.set_after(page->next());
    } else {
      office.log.warn("retention: {}", page.error().message);
    }
    if (!page || page->next().empty()) {
      if (next.items != 0) {
        office.log.info("retention: pruned {} from before {}: {}, of {} bytes",
                        Request::Kind_Name(request.kind()), request.before(), next.items,
                        next.bytes);
      }
      next.requests.pop_back();
      next.items = next.bytes = 0;
    }
    continue_round(office, next);
  });
}

void begin_round(const Office& office) {
  const Round round{records::prune_requests(office.settings.retention())};
  if (!round.requests.empty()) continue_round(office, round);
}

}  // namespace

void serve_retention(const Office& office) {
  office.clients.serve_later<Request, pb::Pruned>(
      [&office](const Request& request, const Desk::Respond<pb::Pruned>& respond) {
        prune_page(office, request, respond);
      });
  office.clients.serve_later<pb::ReclaimRequest, pb::Census>(
      [&office](const pb::ReclaimRequest&, const Desk::Respond<pb::Census>& respond) {
        reclaim(office, respond);
      });
  // One that a client started may be there only to answer `prune --dry-run`.
  if (!office.automatic) begin_round(office);
}

}  // namespace tripod::coordinator
