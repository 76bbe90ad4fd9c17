// tripod-extractor: the worker that turns samples into Bundles and Answers, and feeds into samples.
#include "bus/worker.h"
#include "extractor/broker.h"
#include "extractor/outside_tools.h"

namespace tripod::extractor {
namespace {

Result<bus::Handlers> start(const pb::Settings& settings) {
  TRIPOD_TRY(outside_tools(settings.extractor()));
  std::optional<YaraRules> yara;
  if (const std::filesystem::path overrides = settings.overrides(); !overrides.empty()) {
    yara = TRIPOD_TRY(compile_yara(overrides / "yara", settings.extractor()));
  }
  auto broker = std::make_shared<Broker>(TRIPOD_TRY(sample_plan(settings)), feed_plan(settings),
                                         settings.data_dir(), std::move(yara));
  return bus::Handlers{
      .run = [broker](const pb::Task& task, const bus::Ask&,
                      const bus::Caller&) { return broker->run(task); },
      .answer = [broker](const std::string& path,
                         const pb::Query& query) { return broker->answer(path, query); }};
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) {
  return tripod::bus::run_worker(argc, argv, tripod::extractor::start);
}
