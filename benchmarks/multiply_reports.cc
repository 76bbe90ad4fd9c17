// multiply-reports DATA_DIR COUNT: copies the reports in a store under made-up hashes until it
// holds COUNT. No daemon may be serving it. The copies have no sample, so only a policy can rescore
// them.
#include <cstdlib>

#include "base/hash.h"
#include "store/reports.h"

namespace tripod {
namespace {

Result<> multiply(const std::filesystem::path& data_dir, std::size_t count) {
  store::Store store = TRIPOD_TRY(store::Store::open(data_dir, [](std::string_view) {}));
  const auto originals = TRIPOD_TRY(store.scan(store::kReports, {}));
  if (originals.empty()) return fail("there is no report to copy");
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < count; ++i) {
    pb::Report report = originals[i % originals.size()].record;
    bytes += report.ByteSizeLong();
    if (i < originals.size()) continue;
    report.mutable_sample()->set_sha256(sha256(as_bytes(std::to_string(i))));
    store::Batch batch(store);
    TRIPOD_TRY(store::add_report(batch, std::move(report), 0, fmt::format("copy{}.apk", i)));
    TRIPOD_TRY(batch.commit(store::Sync::kProcess));
  }
  fmt::print("{} reports, {} MB in all\n", count, bytes / 1'000'000);
  return {};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) {
  const tripod::Result<> done = argc == 3
                                    ? tripod::multiply(argv[1], std::strtoul(argv[2], nullptr, 10))
                                    : tripod::fail("usage: multiply-reports DATA_DIR COUNT");
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 2;
}
