#include "records/digest.h"

#include <numeric>
#include <unordered_map>

#include "jobs/allowances.h"
#include "records/batches.h"
#include "records/clusters.h"
#include "records/label_counts.h"
#include "records/tallies.h"
#include "store/index.h"
#include "store/reports.h"
#include "store/walk.h"

namespace tripod::records {
namespace {

using pb::Digest;
using pb::Job;

constexpr int kFindingsNamed = 3;
constexpr int kPackagesNamed = 5;

void count_state(const Job& job, Digest::Counts& counts) {
  if (job.state() == Job::running) {
    counts.set_running(counts.running() + 1);
  } else if (job.state() == Job::failed) {
    counts.set_failed(counts.failed() + 1);
  } else if (job.state() == Job::cancelled) {
    counts.set_cancelled(counts.cancelled() + 1);
  } else if (job.state() == Job::skipped) {
    counts.set_skipped(counts.skipped() + 1);
  } else if (job.has_feed()) {
    counts.set_feeds(counts.feeds() + 1);
  }
}

void count_entry(const Digest::Entry& entry, Digest::Counts& counts) {
  count_label(entry.label(), counts);
  counts.set_provisional(counts.provisional() + (entry.analysis() == pb::Report::provisional));
  counts.set_seen_before(counts.seen_before() + entry.seen_before());
  counts.set_by_analyst(counts.by_analyst() + entry.by_analyst());
  counts.set_open_tasks(counts.open_tasks() + entry.open_tasks());
}

Digest::Entry entry_of(const pb::Report& report) {
  Digest::Entry entry;
  entry.set_sha256(report.sample().sha256());
  entry.set_package(report.app().package());
  entry.set_app_label(report.app().label());
  entry.set_label(report.verdict().label());
  entry.set_category(report.verdict().category());
  entry.set_score(report.verdict().score());
  entry.set_reason(report.verdict().reason());
  for (const pb::Finding& finding : report.findings()) {
    if (finding.severity() > pb::Finding::info && entry.findings_size() < kFindingsNamed) {
      entry.add_findings(finding.title());
    }
  }
  entry.set_analysis(report.analysis());
  const pb::CaseRecord& record = report.case_record();
  entry.set_by_analyst(record.has_verdict());
  *entry.mutable_tags() = record.tags();
  entry.set_open_tasks(std::ranges::count(record.tasks(), false, &pb::CaseRecord::Task::done));
  return entry;
}

// A package's name is anybody's to take, so it does not make a near duplicate. Size and permissions
// stand in for the fingerprint of an app that has too little code for one. The code of an unknown
// is mostly a packer's or a framework's, which unrelated apps share.
Likeness likeness_of(const pb::Report& report) {
  if (report.verdict().label() == pb::Verdict::unknown) return {};
  if (!report.fingerprint().empty()) return {.fingerprint = report.fingerprint()};
  const auto& permissions = report.app().permissions();
  return {.permissions = {permissions.begin(), permissions.end()},
          .instructions = report.coverage().code().instructions()};
}

// Failing a known one, the Application class that must load the missing components.
std::string packer_of(const pb::Report& report) {
  const auto known = std::ranges::find_if(report.frameworks(), &pb::AppFramework::packer);
  if (known != report.frameworks().end()) return known->name();
  const bool hollow = std::ranges::any_of(report.coverage().gaps(), [](const pb::Gap& gap) {
    return gap.main_logic() && gap.kind() == "missing-component";
  });
  const std::string& stub = report.app().application_class();
  return hollow && !stub.empty() ? "unnamed, with the stub " + stub : "";
}

auto badness(const Digest::Entry& entry) { return std::pair(entry.label(), entry.score()); }

class Digester {
 public:
  Digester(const store::Store& store, pb::BatchSummary batch, jobs::Allowances allowances,
           std::size_t limit)
      : store_(store), allowances_(std::move(allowances)), limit_(limit), tallies_(limit) {
    *digest_.mutable_batch() = std::move(batch);
  }

  Result<Digest> run(const std::stop_token& stop) {
    const std::string prefix = batch_prefix(digest_.batch());
    std::uint64_t files = 0;
    TRIPOD_TRY(store::walk(store_, store::kBatchFiles, prefix, [&](const auto& row) -> Result<> {
      if (stop.stop_requested()) return fail("tripodd is stopping");
      ++files;
      return add_file(row.key.substr(prefix.size()), row.record);
    }));
    TRIPOD_TRY(drop_known_indicators());
    tallies_.move_to(digest_);
    add_clusters();
    move_ranked(std::move(entries_), badness, limit_, *digest_.mutable_samples());
    digest_.mutable_batch()->set_files(files);
    digest_.mutable_batch()->set_running(digest_.mutable_counts()->running());
    digest_.mutable_spending();
    if (digest_.batch().running() == 0)
      digest_.set_finished(std::max(digest_.batch().last_end(), digest_.batch().latest()));
    return std::move(digest_);
  }

 private:
  Result<> add_file(const std::string& sha256, const pb::Sighting& arrival) {
    // The job is read first, so that one which ends meanwhile is not missing from every count.
    const Job job = TRIPOD_TRY(job_of(sha256));
    count_state(job, *digest_.mutable_counts());
    if (job.state() == Job::failed) TRIPOD_TRY(add_failure(job, store::full_name(arrival)));
    TRIPOD_TRY(add_spending(job, arrival));

    pb::Report report = TRIPOD_TRY(store::read_current(store_, sha256));
    if (report.revision() == 0) return {};
    allowances_.present(report);
    const pb::History history = TRIPOD_TRY(store_.get(store::kHistories, sha256));
    Digest::Entry& entry = entries_.emplace_back(entry_of(report));
    entry.set_name(store::full_name(arrival));
    entry.set_seen_before(history.first_seen() < arrival.time());
    was_known_[history.number()] = entry.seen_before();
    count_entry(entry, *digest_.mutable_counts());
    likenesses_.push_back(likeness_of(report));
    signers_.push_back(report.signers().empty() ? "" : report.signers(0).sha256());
    tallies_.add_report(report);
    if (entry.label() == pb::Verdict::unknown) tallies_.add_unknown(report, packer_of(report));
    return {};
  }

  // A sample has a job for each model that it was submitted under.
  Result<Job> job_of(const std::string& sha256) const {
    const auto rank = [&](const Job& job) {
      return std::tuple(job.sighting().batch() == digest_.batch().name(),
                        job.state() == Job::running, job.sighting().time());
    };
    Job best;
    for (auto& [id, job] : TRIPOD_TRY(store_.scan(store::kJobs, {sha256}))) {
      if (!job.rescore() && !job.conversation() && !job.audit() && rank(job) >= rank(best))
        best = std::move(job);
    }
    return best;
  }

  Result<> add_failure(const Job& job, const std::string& name) {
    if (job.feed().unreadable() == 0 || !job.feed().unpacked())
      tallies_.add_failure(job.reason(), job.sha256(), name);
    if (job.feed().unreadable() == 0) return {};
    return store::walk(store_, store::kMembers, job.id() + '/', [&](const auto& row) {
      const pb::Member& member = row.record.member();
      if (!member.error().empty())
        tallies_.add_failure(member.error(), "", name + "!/" + member.name());
      return Result<>();
    });
  }

  Result<> add_spending(const Job& job, const pb::Sighting& arrival) {
    const pb::Usage& usage = job.usage();
    if (usage.model_calls() == 0) return {};
    const bool is_latest = job.sighting().batch() == arrival.batch();
    if (job.concluded()) {
      const std::string key = store::numbered(job.sha256(), job.model_revision());
      const std::string made = TRIPOD_TRY(store_.get(store::kReports, key)).time();
      if (made < arrival.time() || (!is_latest && made >= job.sighting().time())) return {};
    } else if (!is_latest) {
      return {};
    }
    Digest::Spending& spending = *digest_.mutable_spending();
    spending.set_model_calls(spending.model_calls() + usage.model_calls());
    spending.set_prompt_tokens(spending.prompt_tokens() + usage.prompt_tokens());
    spending.set_completion_tokens(spending.completion_tokens() + usage.completion_tokens());
    spending.set_cost(spending.cost() + usage.cost());
    spending.set_priced(spending.priced() || usage.has_cost());
    return {};
  }

  Result<> drop_known_indicators() {
    auto& indicators = tallies_.indicators();
    for (auto at = indicators.begin(); at != indicators.end();) {
      at = TRIPOD_TRY(is_known(at->first)) ? indicators.erase(at) : std::next(at);
    }
    return {};
  }

  // From the earliest sample that has the term, which as a rule settles it. An import can put an
  // older one anywhere.
  Result<bool> is_known(const std::string& term) {
    for (store::Range range{.prefix = term + ' ', .limit = 4, .backwards = true};;
         range.limit = 256) {
      const std::vector<std::string> keys = TRIPOD_TRY(store_.keys(store::kPostings, range));
      for (const std::string& key : keys) {
        if (TRIPOD_TRY(was_known(store::number_in(key)))) return true;
      }
      if (keys.size() < range.limit) return false;
      range.before = keys.front();
    }
  }

  Result<bool> was_known(std::uint32_t number) {
    if (const auto found = was_known_.find(number); found != was_known_.end()) return found->second;
    const std::string sha256 =
        TRIPOD_TRY(store_.get(store::kNumbers, store::number_key(number))).sha256();
    const pb::History history = TRIPOD_TRY(store_.get(store::kHistories, sha256));
    return was_known_[number] = history.first_seen() < digest_.batch().started();
  }

  void add_clusters() {
    const std::vector<std::size_t> numbers = cluster(std::exchange(likenesses_, {}));
    std::vector<std::vector<std::size_t>> groups(entries_.size());
    for (std::size_t at = 0; at < entries_.size(); ++at) groups[numbers[at]].push_back(at);
    std::erase_if(groups, [](const auto& members) { return members.size() < 2; });
    for (auto& members : groups) {
      std::ranges::stable_sort(members, std::greater<>(),
                               [&](std::size_t at) { return badness(entries_[at]); });
    }
    std::ranges::stable_sort(groups, std::greater<>(), [&](const auto& members) {
      return std::pair(entries_[members[0]].label(), members.size());
    });
    digest_.set_total_clusters(groups.size());
    groups.resize(std::min(groups.size(), limit_));
    for (const auto& members : groups) add_cluster(members);
  }

  void add_cluster(const std::vector<std::size_t>& members) {
    Digest::Cluster& added = *digest_.add_clusters();
    added.set_label(entries_[members[0]].label());
    added.set_samples(members.size());
    std::set<std::string_view> packages;
    std::set<std::string_view> signers;
    for (const std::size_t at : members) {
      Digest::Entry& entry = entries_[at];
      entry.set_cluster(digest_.clusters_size());
      if (std::cmp_less(added.sha256_size(), limit_)) added.add_sha256(entry.sha256());
      if (!signers_[at].empty()) signers.insert(signers_[at]);
      if (!entry.package().empty() && packages.insert(entry.package()).second &&
          added.packages_size() < kPackagesNamed) {
        added.add_packages(entry.package());
      }
    }
    added.set_distinct_packages(packages.size());
    added.set_distinct_signers(signers.size());
  }

  const store::Store& store_;
  const jobs::Allowances allowances_;
  const std::size_t limit_;
  Digest digest_;
  Tallies tallies_;
  // One of each for every report, in the order of their hashes.
  std::vector<Digest::Entry> entries_;
  std::vector<Likeness> likenesses_;
  std::vector<std::string> signers_;
  // Whether a sample came before this batch, by its number.
  std::unordered_map<std::uint32_t, bool> was_known_;
};

}  // namespace

Result<Digest> make_digest(const store::Store& store, const pb::DigestRequest& request,
                           const std::stop_token& stop) {
  pb::BatchSummary batch = TRIPOD_TRY(find_batch(store, request.name()));
  if (request.only_labels()) {
    Digest brief;
    *brief.mutable_counts() = TRIPOD_TRY(count_labels(store, batch));
    *brief.mutable_batch() = std::move(batch);
    return brief;
  }
  jobs::Allowances allowances = TRIPOD_TRY(jobs::Allowances::load(store));
  const std::size_t limit = request.limit() == 0 ? SIZE_MAX : request.limit();
  return Digester(store, std::move(batch), std::move(allowances), limit).run(stop);
}

}  // namespace tripod::records
