// multiply-reports DATA_DIR COUNT: copies the reports in a store under made-up hashes until it
// holds COUNT. No daemon may be serving it. The copies have no sample, so only a policy can rescore
// them.
//
// Copy N has its own hashes, the package bench.pN%5000.app, a host under siteN%1000.invalid, an
// address in 10.0.0.0/8 and one of 2,000 signers. Each 1,000 copies are the batch nightN/1000, a
// day after the last, from 2026-01-01.
#include <cstdlib>

#include "base/hash.h"
#include "jobs/job_rows.h"
#include "records/fingerprints.h"
#include "store/reports.h"
#include "store/timestamp.h"

namespace tripod {
namespace {

constexpr std::size_t kPerNight = 1000;

std::string made_up(std::string_view kind, std::size_t number) {
  return sha256(as_bytes(fmt::format("{}{}", kind, number)));
}

void add_indicator(pb::Report& report, const char* type, const std::string& value) {
  pb::Indicator& indicator = *report.add_indicators();
  indicator.set_type(type);
  indicator.set_value(value);
}

Result<> add_copy(store::Store& store, pb::Report report, std::size_t i) {
  const std::string hash = made_up("", i);
  report.mutable_sample()->set_sha256(hash);
  report.mutable_sample()->set_sha1(made_up("sha1", i).substr(0, 40));
  report.mutable_sample()->set_md5(made_up("md5", i).substr(0, 32));
  report.mutable_app()->set_package(fmt::format("bench.p{}.app", i % 5000));
  report.clear_signers();
  report.add_signers()->set_sha256(made_up("signer", i % 2000));
  add_indicator(report, "url", fmt::format("https://host{}.site{}.invalid/gate", i, i % 1000));
  add_indicator(report, "ip", fmt::format("10.{}.{}.{}", i % 256, i / 256 % 256, i / 65536 % 256));

  // A quarter of the fingerprint is the copy's own.
  if (!report.fingerprint().empty()) report.mutable_fingerprint()->replace(0, hash.size(), hash);

  pb::Job job;
  job.set_id(hash);
  job.set_sha256(hash);
  job.set_state(pb::Job::done);
  pb::Sighting& seen = *job.mutable_sighting();
  seen.set_name(fmt::format("copy{}.apk", i));
  seen.set_batch(fmt::format("night{}", i / kPerNight));
  seen.set_time(store::timestamp(std::chrono::sys_days(std::chrono::year(2026) / 1 / 1) +
                                 std::chrono::days(i / kPerNight) +
                                 std::chrono::seconds(i % kPerNight * 10)));
  store::Batch batch(store);
  TRIPOD_TRY(store::add_sighting(batch, hash, seen));
  job.set_reported(true);
  job.set_rules_revision(TRIPOD_TRY(store::add_report(batch, std::move(report), 0, seen.name())));
  TRIPOD_TRY(jobs::put_job(batch, job));
  return batch.commit(store::Sync::kProcess);
}

Result<> multiply(const std::filesystem::path& data_dir, std::size_t count) {
  store::Store store = TRIPOD_TRY(store::Store::open(data_dir, [](std::string_view) {}));
  records::log_fingerprints(store);
  const auto originals = TRIPOD_TRY(store.scan(store::kReports, {}));
  if (originals.empty()) return fail("there is no report to copy");
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const pb::Report& report = originals[i % originals.size()].record;
    bytes += report.ByteSizeLong();
    if (i >= originals.size()) TRIPOD_TRY(add_copy(store, report, i));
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
