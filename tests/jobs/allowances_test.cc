#include "jobs/allowances.h"

#include <gmock/gmock.h>

#include "store/reports.h"
#include "support/message.h"

namespace tripod::jobs {
namespace {

using namespace std::chrono_literals;
using test::must;
using test::parse;

constexpr Time kNow = std::chrono::sys_days(2030y / 1 / 1) + 12h;

class AllowancesTest : public testing::Test {
 protected:
  AllowancesTest() {
    store::Batch batch(store_);
    must(store::add_report(batch, parse<pb::Report>(R"({sample: {sha256: app}, app: {package: p},
        signers: {sha256: s, verified: true}, verdict: {label: suspicious},
        findings: {proposed_by: 'rule:r', severity: suspicious}})"),
                           0, "app.apk"));
    must(batch.commit(store::Sync::kProcess));
  }

  Result<pb::Allowance> add(const std::string& expires) {
    return add_allowance(
        store_,
        parse<pb::Allowance>("{sample: app, rule: r, reason: ours, expires: '" + expires + "'}"),
        kNow);
  }

  pb::Verdict::Label label_at(Time time) {
    pb::Listing listing = must(store_.get(store::kListings, "app"));
    must(must(Allowances::load(store_, time)).present(store_, listing));
    return listing.verdict().label();
  }

  test::TempDir data_;
  store::Store store_ = must(store::Store::open(data_.path(), [](std::string_view) {}));
};

TEST_F(AllowancesTest, OneAppliesUntilItExpiresAndCanBeRenewed) {
  must(add("1d"));
  EXPECT_EQ(label_at(kNow + 24h - 1s), pb::Verdict::benign);
  EXPECT_EQ(label_at(kNow + 24h), pb::Verdict::suspicious);
  EXPECT_TRUE(must(Allowances::load(store_, kNow + 24h)).all().at(0).expired());
  const std::string id = must(add("2d")).id();
  EXPECT_EQ(label_at(kNow + 24h), pb::Verdict::benign);
  must(remove_allowance(store_, id));
  EXPECT_EQ(label_at(kNow), pb::Verdict::suspicious);
  EXPECT_FALSE(remove_allowance(store_, id));
}

TEST_F(AllowancesTest, AnExpiryIsDaysADateOrATimeWithinTenYears) {
  EXPECT_EQ(must(add("31d")).expires(), "2030-02-01T12:00:00.000000Z");
  EXPECT_EQ(must(add("2032-02-29")).expires(), "2032-02-29T00:00:00.000000Z");
  EXPECT_EQ(must(add("2030-01-01T12:00:01Z")).expires(), "2030-01-01T12:00:01.000000Z");
  EXPECT_EQ(must(add("2030-06-30T12:00:00+02:00")).expires(), "2030-06-30T10:00:00.000000Z");
  for (const char* bad : {"", "never", "90", "0d", "-1d", "4000d", "4294967295d", "2030-01-01",
                          "2031-02-29", "2030-13-01", "9999-01-01", "2w"}) {
    EXPECT_FALSE(add(bad)) << bad;
  }
}

}  // namespace
}  // namespace tripod::jobs
