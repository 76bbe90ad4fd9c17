#include "extractor/broker.h"

#include "extractor/unpack.h"

namespace tripod::extractor {
namespace {

// Opening a feed reads its whole directory, which must not be done again for every page.
constexpr std::size_t kOpenFeeds = 16;

}  // namespace

Broker::Broker(const ChildPlan& samples, const ChildPlan& feeds, std::filesystem::path data_dir,
               std::optional<YaraRules> yara)
    : samples_(samples, samples.limits.loaded_samples()),
      feeds_(feeds, kOpenFeeds),
      bridge_(samples.limits),
      data_dir_(std::move(data_dir)),
      yara_(std::move(yara)) {}

pb::TaskResult Broker::run(const pb::Task& task) {
  Outcome<pb::TaskResult> outcome =
      task.has_extract()  ? extract(task)
      : task.has_unpack() ? unpack_page(task.unpack())
                          : failure(pb::Failure::internal, "not a task for the extractor");
  if (outcome) return *std::move(outcome);
  pb::TaskResult result;
  *result.mutable_failure() = std::move(outcome.error());
  return result;
}

pb::Answer Broker::answer(const std::string& sample_path, const pb::Query& query) {
  if (Bridge::serves(query)) {
    return bridge_.answer(sample_path, query,
                          [&](const pb::Query& ordinary) { return answer(sample_path, ordinary); });
  }
  auto outcome = samples_.use(sample_path, Pool::Age::kAny,
                              [&](Child& child, bool&) { return child.answer(query); });
  if (outcome) return *std::move(outcome);
  pb::Answer answer;
  answer.set_error(outcome.error().message());
  return answer;
}

Outcome<pb::TaskResult> Broker::extract(const pb::Task& task) {
  // What a child was asked before must not show in the Bundle.
  auto extracted = samples_.use(
      task.extract().path(), Pool::Age::kNew,
      [&](Child& child, bool& keep) -> Outcome<pb::TaskResult> {
        pb::ChildRequest request;
        request.set_extract(true);
        pb::ChildReply reply = TRIPOD_TRY(child.ask(request, pb::ChildReply::kExtraction));
        pb::TaskResult result;
        pb::Extraction& extraction = *result.mutable_extraction();
        extraction.Swap(reply.mutable_extraction());
        if (extraction.outcome_case() == pb::Extraction::OUTCOME_NOT_SET) return child.reject();
        if (extraction.has_bundle()) {
          extraction.mutable_bundle()->mutable_sample()->set_sha256(task.sha256());
        }
        // Only a model's agents come back with Queries.
        keep = extraction.has_bundle() && !task.model().url().empty();
        return result;
      });
  if (yara_ && extracted && extracted->extraction().has_bundle()) {
    TRIPOD_TRY(add_yara_matches(yara_->plan, task.extract().path(),
                                *extracted->mutable_extraction()->mutable_bundle()));
  }
  return extracted;
}

Outcome<pb::TaskResult> Broker::unpack_page(const pb::UnpackTask& task) {
  return feeds_.use(task.path(), Pool::Age::kAny,
                    [&](Child& child, bool& keep) -> Outcome<pb::TaskResult> {
                      pb::TaskResult result;
                      *result.mutable_unpacked() = TRIPOD_TRY(unpack(child, task, data_dir_, keep));
                      if (result.unpacked().next() == 0) keep = false;
                      return result;
                    });
}

}  // namespace tripod::extractor
