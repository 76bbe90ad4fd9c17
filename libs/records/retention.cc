#include "records/retention.h"

#include <algorithm>

#include "store/timestamp.h"

namespace tripod::records {
namespace {

using Request = pb::PruneRequest;
using Clock = std::chrono::system_clock;

constexpr std::uint32_t kLongestDays = 200 * 365;

}  // namespace

std::vector<Request> prune_requests(const pb::RetentionSettings& retention) {
  std::vector<Request> requests;
  for (const auto& [kind, days] : {std::pair(Request::samples, retention.samples_days()),
                                   std::pair(Request::transcripts, retention.transcripts_days()),
                                   std::pair(Request::reports, retention.reports_days())}) {
    if (days == 0) continue;
    Request& request = requests.emplace_back();
    request.set_kind(kind);
    request.set_before(
        store::timestamp(Clock::now() - std::chrono::days(std::min(days, kLongestDays))));
  }
  return requests;
}

}  // namespace tripod::records
