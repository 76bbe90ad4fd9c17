#include <gmock/gmock.h>

#include <random>

#include "base/hash.h"
#include "records/clusters.h"
#include "records/digest.h"
#include "records/export.h"
#include "records/merge.h"
#include "records/notes.h"
#include "records/prune.h"
#include "records/search.h"
#include "store/disk.h"
#include "store/index.h"
#include "store/timestamp.h"
#include "support/message.h"

namespace tripod::records {
namespace {

using test::must;
using test::parse;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

std::string hash_of(const std::string& name) { return sha256(as_bytes(name)); }

std::string noon(int day) { return fmt::format("2030-06-{:02}T12:00:00.000000Z", day); }

// A store whose samples go by name.
class Shelf {
 public:
  store::Store& store() { return store_; }

  void see(const std::string& name, const std::string& time, const std::string& batch_name = "") {
    store::Batch batch(store_);
    pb::Sighting sighting;
    sighting.set_name(name);
    sighting.set_time(time);
    sighting.set_batch(batch_name);
    must(store::add_sighting(batch, hash_of(name), sighting));
    must(batch.commit(store::Sync::kProcess));
  }

  void add(const std::string& name, const std::string& yaml, int day = 1,
           const std::string& batch_name = "") {
    see(name, noon(day), batch_name);
    auto report = parse<pb::Report>("{" + yaml + "}");
    report.mutable_sample()->set_sha256(hash_of(name));
    report.set_time(noon(day));
    store::Batch batch(store_);
    must(store::add_report(batch, report, 0, name));
    must(batch.commit(store::Sync::kProcess));
  }

  Result<pb::CaseRecord> note(const std::string& name, const std::string& event, int day) {
    auto request = parse<pb::CaseRequest>("events: [{" + event + "}]");
    request.set_sha256(hash_of(name));
    request.set_time(noon(day));
    return edit_case(store_, request);
  }

  Names find(const std::string& yaml) const {
    Names names;
    auto request = parse<pb::Search>("{" + yaml + "}");
    do {
      const pb::SearchPage page = must(search(store_, request));
      for (const pb::Listing& listing : page.listings()) names.push_back(listing.name());
      request.set_after(page.next());
    } while (!request.after().empty());
    return names;
  }

  std::string refusal(const std::string& yaml) const {
    return search(store_, parse<pb::Search>("{" + yaml + "}")).error().message;
  }

  pb::Report report(const std::string& name) const {
    return must(store::read_report(store_, hash_of(name), 0));
  }

  pb::Records all() const { return must(export_page(store_, {})); }

  void prune_before(int day) {
    pb::PruneRequest request;
    request.set_before(noon(day));
    do {
      request.set_after(must(prune_records(store_, request)).next());
    } while (!request.after().empty());
  }

 private:
  test::TempDir data_;
  store::Store store_ = must(store::Store::open(data_.path(), [](std::string_view) {}));
};

TEST(Search, FindsIndicatorsAsAnalystsWriteThem) {
  Shelf shelf;
  const auto add = [&](const std::string& name, const std::string& type, const std::string& value) {
    shelf.add(name, fmt::format("indicators: [{{type: {}, value: '{}'}}]", type, value));
  };
  add("url", "url", "https://me@C2.Evil.invalid:8443/gate.php?id=1");
  add("lookalike", "domain", "notevil.invalid");
  add("ip", "ip", "203.0.113.77");
  add("endpoint", "endpoint", "203.0.114.1:4444");
  add("six", "url", "http://[2001:db8:0:1::5]:80/");
  add("phone", "phone", "+15550100123");
  const auto find = [&](const std::string& typed) {
    return shelf.find("indicators: '" + typed + "'");
  };
  for (const char* typed :
       {"evil.invalid", " EVIL[.]invalid. ", "*.evil(dot)invalid", "c2.evil.invalid:8443",
        "hxxps[://]c2[.]evil[.]invalid/", "hxxps://me@c2.evil.invalid:8443/gate.php"}) {
    EXPECT_THAT(find(typed), ElementsAre("url")) << typed;
  }
  EXPECT_THAT(find("vil.invalid"), IsEmpty());
  EXPECT_THAT(find("203[.]0[.]113[.]77"), ElementsAre("ip"));
  EXPECT_THAT(find("203.0.113.7"), IsEmpty());
  EXPECT_THAT(find("203.0.113.64/28"), ElementsAre("ip"));
  EXPECT_THAT(find("203.0.113.80/28"), IsEmpty());
  EXPECT_THAT(find("203.0.115.9/23"), ElementsAre("endpoint"));
  EXPECT_THAT(find("0.0.0.0/0"), ElementsAre("endpoint", "ip"));
  EXPECT_THAT(find("2001:0DB8:0:1:0:0:0:5"), ElementsAre("six"));
  EXPECT_THAT(find("2001:db8::/63"), ElementsAre("six"));
  EXPECT_THAT(find("2001:db8::/64"), IsEmpty());
  EXPECT_THAT(find("+1 (555) 010-0123"), ElementsAre("phone"));
  EXPECT_THAT(shelf.refusal("indicators: 10.0.0.0/33"), HasSubstr("at most 32 bits"));
}

TEST(Search, JoinsFiltersAndLooksInsideChildren) {
  Shelf shelf;
  const std::string md5(32, 'd');
  shelf.add("bank",
            "verdict: {label: malicious}, app: {package: com.Bank.app}, techniques: [{id: "
            "T1636.004}], signers: [{sha256: abcd1234}]");
  shelf.add("dropper",
            "verdict: {label: suspicious}, children: [{origin: a.apk, package: com.bank.app, "
            "sample: {md5: " +
                md5 + "}, signers: [{sha1: abcd9999}]}]");
  shelf.add("game", "verdict: {label: benign}, app: {package: com.banker}");
  shelf.see("notes.pdf", noon(1));
  EXPECT_THAT(shelf.find(""), ElementsAre("game", "dropper", "bank"));
  EXPECT_THAT(shelf.find("labels: alert, packages: 'com.bank.*'"), ElementsAre("dropper", "bank"));
  EXPECT_THAT(shelf.find("labels: [benign, Malicious], techniques: t1636"), ElementsAre("bank"));
  EXPECT_THAT(shelf.find("techniques: T1636.003"), IsEmpty());
  EXPECT_THAT(shelf.find("signers: 'AB:CD'"), ElementsAre("dropper", "bank"));
  EXPECT_THAT(shelf.find(fmt::format("words: [{}, {}]", md5, hash_of("game"))),
              ElementsAre("game", "dropper"));
  EXPECT_THAT(shelf.find("words: [malicious, com.bank.app]"), ElementsAre("bank"));
  EXPECT_THAT(
      must(search(shelf.store(), parse<pb::Search>("hashes: " + md5))).listings(0).matched(),
      ElementsAre("a.apk"));
  EXPECT_THAT(shelf.refusal("labels: evil"), HasSubstr("'evil' is not a label"));
  EXPECT_THAT(shelf.refusal("since: 2030-02-30"), HasSubstr("is not a date"));
  EXPECT_THAT(shelf.refusal("since: 2030-02-02, until: 2030-02-01"), HasSubstr("after its end"));
}

TEST(Search, AgreesWithLookingAtEverySample) {
  std::mt19937 random(7);
  const auto any_time = [&] {
    // Mostly close together, so that ends of hours, days and months all matter.
    const int span = std::array{3, 80, 2000}.at(random() % 3) * 3600;
    return store::timestamp(
        std::chrono::system_clock::from_time_t(1'909'090'000 + random() % span));
  };
  Shelf shelf;
  const std::array labels = {"benign", "malicious"};
  std::vector<std::pair<std::size_t, Names>> truth;
  for (int i = 0; i < 200; ++i) {
    auto& [label, times] = truth.emplace_back(random() % 2, Names{noon(1), any_time(), any_time()});
    shelf.add(std::to_string(i), fmt::format("verdict: {{label: {}}}", labels.at(label)));
    for (const std::string& time : times) shelf.see(std::to_string(i), time);
  }
  for (int round = 0; round < 60; ++round) {
    Names ends = {any_time(), any_time()};
    std::ranges::sort(ends);
    const std::size_t wanted = random() % 2;
    Names expected;
    for (int i = 199; i >= 0; --i) {
      const auto within = [&](const std::string& time) {
        return ends[0] <= time && time <= ends[1];
      };
      if (truth[i].first == wanted && std::ranges::any_of(truth[i].second, within))
        expected.push_back(std::to_string(i));
    }
    EXPECT_EQ(shelf.find(fmt::format("labels: {}, since: '{}', until: '{}', limit: 17",
                                     labels.at(wanted), ends[0], ends[1])),
              expected);
  }
}

TEST(Periods, AreReadAsPeopleTypeThem) {
  const auto now = std::chrono::system_clock::from_time_t(1'909'090'800);
  const auto read = [&](const char* typed) {
    const store::Period period = must(store::parse_period(typed, now));
    return period.first.substr(0, 19) + " " + period.last.substr(0, 19);
  };
  EXPECT_EQ(read("2030-02"), "2030-02-01T00:00:00 2030-02-28T23:59:59");
  EXPECT_EQ(read(" Yesterday"), "2030-06-29T00:00:00 2030-06-29T23:59:59");
  EXPECT_EQ(read("2030-06-30 01:30+02:00"), "2030-06-29T23:30:00 2030-06-29T23:30:59");
  EXPECT_EQ(read("2w"), "2030-06-16T23:00:00 2030-06-16T23:00:00");
  for (const char* typed : {"", "7", "30-06-01", "2030-13-01", "2030-06-30x"})
    EXPECT_FALSE(store::parse_period(typed)) << typed;
}

TEST(CaseRecord, AnAnalystsVerdictOutlivesReanalysisAndRulesTheIndex) {
  Shelf shelf;
  std::vector<std::pair<int, int>> changes;
  shelf.store().watch_reports([&](store::Batch&, const store::ReportChange& change) {
    changes.emplace_back(change.before.label(), change.report.verdict().label());
    return Result<>();
  });
  const std::string finding = "findings: [{severity: info, techniques: [{id: T1430}]}]";
  shelf.add("app", "verdict: {label: benign}, " + finding);
  must(
      shelf.note("app", "kind: verdict, label: malicious, category: Spyware, text: It stalks.", 2));
  shelf.add("app", "verdict: {label: unknown}, " + finding, 3);
  const pb::Report report = shelf.report("app");
  EXPECT_EQ(report.verdict().category(), "spyware");
  EXPECT_EQ(report.case_record().overruled().label(), pb::Verdict::unknown);
  EXPECT_THAT(shelf.find("labels: malicious, techniques: T1430"), ElementsAre("app"));
  EXPECT_THAT(shelf.find("labels: [benign, unknown]"), IsEmpty());
  must(shelf.note("app", "kind: verdict", 4));
  EXPECT_THAT(shelf.find("labels: unknown"), ElementsAre("app"));
  EXPECT_THAT(shelf.find("techniques: T1430"), IsEmpty());
  using testing::Pair;
  EXPECT_THAT(changes, ElementsAre(Pair(0, 1), Pair(1, 4), Pair(4, 4), Pair(4, 2)));
  const pb::Census census = must(shelf.store().get(store::kCensus, ""));
  EXPECT_EQ(census.unknown(), 1);
  EXPECT_EQ(census.benign() + census.malicious(), 0);
}

TEST(Merge, IsTheSameInEitherOrderAndAddsNothingTwice) {
  Shelf one;
  Shelf other;
  one.add("app", "summary: old", 1);
  one.add("reviewed", "analysis: model_reviewed, summary: by a model", 1);
  const std::string secret = must(one.note("app", "kind: note, text: a secret", 2)).notes(0).id();
  must(one.note("app", "kind: tag, text: Flubot", 3));
  must(merge(other.store(), one.all()));
  must(other.note("app", "kind: remove, text: '" + secret + "'", 4));
  must(other.note("app", "kind: verdict, label: benign", 5));
  must(one.note("app", "kind: verdict, label: malicious", 6));
  other.add("app", "summary: new", 7);
  Shelf late;
  late.add("reviewed", "analysis: rules_only, summary: by the rules", 9);
  must(merge(other.store(), late.all()));

  const pb::Records ones = one.all();
  must(merge(one.store(), other.all()));
  must(merge(other.store(), ones));
  for (Shelf* shelf : {&one, &other}) {
    const pb::Report report = shelf->report("app");
    EXPECT_EQ(report.summary(), "new");
    EXPECT_EQ(report.verdict().label(), pb::Verdict::malicious);
    EXPECT_EQ(report.sightings_size(), 2);
    EXPECT_EQ(shelf->report("reviewed").summary(), "by a model");
    EXPECT_THAT(shelf->find("tags: flubot, labels: malicious"), ElementsAre("app"));
    EXPECT_THAT(shelf->all().SerializeAsString(), testing::Not(HasSubstr("a secret")));
  }
  EXPECT_EQ(one.all().SerializeAsString(), other.all().SerializeAsString());
  EXPECT_EQ(must(merge(one.store(), other.all())).ShortDebugString(), "samples: 2");
}

TEST(Merge, KeepsWhatAQuestionFoundWhenALaterReportComes) {
  Shelf ours;
  Shelf theirs;
  ours.add("app", "exchanges: [{finding: {title: Steals, severity: malicious}}]", 1);
  theirs.add("app", "app: {label: Later}", 2);
  for (const int reports : {2, 0}) {
    EXPECT_EQ(must(merge(ours.store(), theirs.all())).reports(), reports);
    EXPECT_EQ(ours.report("app").app().label(), "Later");
    EXPECT_EQ(ours.report("app").findings_size(), 1);
  }
}

TEST(Merge, RefusesAPageThatMakesNoSenseAndStoresNoneOfIt) {
  Shelf source;
  source.add("a", "");
  source.add("b", "");
  const std::vector<std::function<void(pb::SampleRecords&)>> faults = {
      [](auto& records) { records.set_sha256("../../etc"); },
      [](auto& records) { records.set_current(9); },
      [](auto& records) { records.mutable_reports(0)->mutable_sample()->set_sha256(hash_of("c")); },
      [](auto& records) { records.mutable_sightings(0)->set_time("\xc3\xa9"); },
      [](auto& records) { records.add_jobs()->set_id(hash_of("c")); }};
  Shelf target;
  for (const auto& fault : faults) {
    pb::Records page = source.all();
    fault(*page.mutable_samples(1));
    EXPECT_FALSE(merge(target.store(), page));
  }
  EXPECT_THAT(target.find(""), IsEmpty());
}

TEST(Prune, LeavesNoTraceOfTheOldButKeepsWhatIsSeenAgainOrNoted) {
  Shelf shelf;
  for (const char* name : {"old", "again", "noted"}) {
    shelf.add(
        name,
        fmt::format("verdict: {{label: benign}}, indicators: [{{type: domain, value: {}.invalid}}]",
                    name),
        1, "june");
  }
  shelf.see("again", noon(20));
  must(shelf.note("noted", "kind: task, text: ask the bank", 2));
  shelf.prune_before(10);
  EXPECT_THAT(shelf.find("batches: june"), ElementsAre("noted", "again"));
  EXPECT_THAT(shelf.find("open_tasks: true"), ElementsAre("noted"));
  for (const std::string& key : must(shelf.store().keys(store::kPostings, {})))
    EXPECT_NE(store::number_in(key), 1) << key;
  for (char tag = '!'; tag < '~'; ++tag) {
    EXPECT_THAT(must(shelf.store().keys(store::Table<pb::Posting>{tag}, {})),
                testing::Each(testing::Not(HasSubstr(hash_of("old")))));
  }
  const pb::Digest digest =
      must(make_digest(shelf.store(), parse<pb::DigestRequest>("name: june")));
  EXPECT_EQ(digest.counts().analysed(), 2);
  EXPECT_EQ(digest.batch().pruned(), 1);
}

TEST(Prune, KeepsAReportThatHoldsWhatAQuestionFound) {
  Shelf shelf;
  shelf.add("asked", "exchanges: [{question: why}]");
  shelf.add("plain", "verdict: {label: benign}");
  shelf.prune_before(9);
  EXPECT_THAT(shelf.find(""), ElementsAre("asked"));
}

TEST(Digest, AnIndicatorIsNewOnlyInTheBatchThatBroughtIt) {
  Shelf shelf;
  const auto add = [&](const std::string& name, const std::string& hosts, int day,
                       const char* batch) {
    shelf.add(name, "verdict: {label: malicious}, indicators: [" + hosts + "]", day, batch);
  };
  const auto new_in = [&](const std::string& batch) {
    Names values;
    const pb::Digest digest =
        must(make_digest(shelf.store(), parse<pb::DigestRequest>("name: " + batch)));
    for (const auto& indicator : digest.new_indicators()) values.push_back(indicator.value());
    return values;
  };
  const std::string a = "{type: domain, value: a.invalid}";
  const std::string b = "{type: domain, value: b.invalid}";
  add("first", a + ", {type: domain, value: sdk.invalid, library: true}", 2, "monday");
  const std::string both = a + ", " + b;
  for (int i = 0; i < 10; ++i) add(std::to_string(i), both, 3, "tuesday");
  shelf.see("first", noon(3), "tuesday");
  EXPECT_THAT(new_in("monday"), ElementsAre("a.invalid"));
  EXPECT_THAT(new_in("tuesday"), ElementsAre("b.invalid"));
  // As an import would: the last to come, and the earliest seen.
  add("imported", b, 1, "sunday");
  EXPECT_THAT(new_in("tuesday"), IsEmpty());
}

TEST(Digest, LabelsFromTheIndexAreThoseOfTheReports) {
  Shelf shelf;
  std::mt19937 random(7);
  const std::array labels = {"benign", "unknown", "suspicious", "malicious"};
  for (int i = 0; i < 200; ++i) {
    shelf.add(std::to_string(i),
              fmt::format("verdict: {{label: {}}}, app: {{package: p{}}}, "
                          "signers: [{{sha256: ab, verified: true}}], "
                          "findings: [{{proposed_by: 'rule:r', severity: malicious}}]",
                          labels.at(random() % 4), random() % 5),
              1, random() % 3 == 0 ? "other" : "night");
  }
  shelf.see("no report yet", noon(1), "night");
  must(shelf.note("5", "kind: verdict, label: unknown, text: why", 2));
  const auto counts = [&](const std::string& more) {
    const auto all =
        must(make_digest(shelf.store(), parse<pb::DigestRequest>("{name: night" + more + "}")))
            .counts();
    return std::array{all.analysed(), all.benign(), all.unknown(), all.suspicious(),
                      all.malicious()};
  };
  const auto before = counts("");
  EXPECT_EQ(counts(", only_labels: true"), before);
  store::Batch batch(shelf.store());
  batch.put(store::kAllowances, "1",
            parse<pb::Allowance>("{package: p2, signer: ab, rule: r, expires: '2999'}"));
  must(batch.commit(store::Sync::kProcess));
  EXPECT_NE(counts(""), before);
  EXPECT_EQ(counts(", only_labels: true"), counts(""));
}

TEST(Clusters, FindNearDuplicatesAmongManyAndNothingElse) {
  std::mt19937 random(3);
  const auto change = [&](std::string fingerprint, int places) {
    for (int i = 0; i < places; ++i) fingerprint[random() % 128 * 2] = static_cast<char>(random());
    return fingerprint;
  };
  constexpr std::size_t kFamilies = 300;
  std::vector<Likeness> samples;
  samples.reserve(3 * kFamilies);
  for (std::size_t i = 0; i < kFamilies; ++i)
    samples.push_back({.fingerprint = change(std::string(256, 'x'), 100)});
  for (std::size_t i = 0; i < 2 * kFamilies; ++i)
    samples.push_back({.fingerprint = change(samples[i % kFamilies].fingerprint, 20)});
  const std::vector<std::size_t> numbers = cluster(samples);
  for (std::size_t i = 0; i < samples.size(); ++i) EXPECT_EQ(numbers[i], i % kFamilies);
}

TEST(Clusters, JoinByFamilyPackageOrSizeOfCode) {
  EXPECT_THAT(cluster({{"fam", "a"},
                       {"", "c", {"SMS"}, 1000},
                       {"fam", "b"},
                       {"", "b"},
                       {"", "d", {"SMS"}, 1010},
                       {"", "e", {"SMS"}, 1030},
                       {"", "f", {"NET"}, 1000},
                       {},
                       {}}),
              ElementsAre(0, 1, 0, 0, 1, 2, 3, 4, 5));
}

TEST(Disk, DaysLeftFollowFromHowFastFreeSpaceHasShrunk) {
  Shelf shelf;
  const pb::Disk now = must(store::disk_status(shelf.store(), {}));
  EXPECT_FALSE(now.has_days_left());
  pb::DiskMark mark;
  mark.set_seconds(std::time(nullptr) - 4 * 86400);
  mark.set_free_bytes(now.free_bytes() + 2 * (now.free_bytes() - now.reserve_bytes()));
  store::Batch batch(shelf.store());
  batch.put(store::kDiskMarks, "0", mark);
  must(batch.commit(store::Sync::kProcess));
  EXPECT_NEAR(must(store::disk_status(shelf.store(), {})).days_left(), 2, 0.3);
}

}  // namespace
}  // namespace tripod::records
