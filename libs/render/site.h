// The web pages that are neither a report nor a digest, and the frame of all of them.
#pragma once

#include <optional>

#include "render/html.h"
#include "render/paths.h"

namespace tripod::pb {
class Batches;
class JobStatus;
class QueueState;
class SearchPage;
class Totals;
}  // namespace tripod::pb

namespace tripod::render {

enum class Tab { kNone, kDigest, kBatches, kSamples, kQueue };

std::string site_page(std::string_view title, Tab tab, const Html& content);
std::string_view site_icon();

Html message_html(std::string_view title, std::string_view text);

// `content`, which the script fetches again every so often.
Html live(int seconds, const Html& content);

// `jobs` are those that run or have failed, and `latest` the newest reports.
Html queue_html(const pb::QueueState& queue, const pb::Totals& totals,
                const std::vector<pb::JobStatus>& jobs, const pb::SearchPage& latest);

// `digests` are those of the first few batches, in the same order.
Html batches_html(const pb::Batches& batches, const std::vector<pb::Digest>& digests);

// `asked` fills the form again.
Html search_html(const Parameters& asked, const Result<pb::SearchPage>& found);

// Adds to a sample's case record, closes its tasks, and takes back its tags and its verdict.
Html case_form(const pb::Report& report);

struct CodeView {
  std::string app;  // Its name.
  bool is_binary = false;
  CodePaths paths;
  pb::Query query;
  std::optional<std::uint32_t> marked;  // An offset.
  Result<pb::Answer> answer;
  List<pb::CodePoint> calls;  // Those that the methods of the answer make.
};
Html browser_html(const CodeView& view);

}  // namespace tripod::render
