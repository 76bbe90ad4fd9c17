// `tripod list`: have we seen this?
#include <unistd.h>

#include "base/split.h"
#include "base/text.h"
#include "base/trim.h"
#include "client/commands.h"
#include "client/records.h"
#include "proto/search.pb.h"
#include "render/words.h"
#include "store/sightings.h"

namespace tripod::client {
namespace {

constexpr std::uint32_t kLinesOnTerminal = 50;
// Small, so that the first lines come at once.
constexpr std::uint32_t kFirstPage = 100;

struct ListRequest {
  pb::Search search;
  bool filtered = false;
  std::string after;
  std::optional<std::uint32_t> limit;
  bool sightings = false;
};

std::string remarks(const pb::Listing& listing) {
  const std::string last = render::minute(listing.last_seen());
  return render::join(
      {listing.times_seen() > 1 ? fmt::format("seen {} times, last {}", listing.times_seen(), last)
                                : last,
       listing.by_analyst() ? "an analyst's verdict" : "",
       render::around("tags: ", render::join(listing.tags())),
       listing.open_tasks() > 0 ? render::count(listing.open_tasks(), "open task") : "",
       render::around("holds it as ", render::join(listing.matched()))},
      "; ");
}

void print(Output& output, pb::Listing listing, bool sightings) {
  if (output.is_json()) return output.listing(listing);
  listing.set_name(listing.name() + render::around("  (", remarks(listing), ")"));
  output.listing(listing);
  if (!sightings) return;
  for (const pb::Sighting& sighting : listing.sightings()) {
    const std::string line =
        fmt::format("    {}  {}{}", render::minute(sighting.time()), store::full_name(sighting),
                    render::around("  (batch ", sighting.batch(), ")"));
    output.record(sighting, printable(line) + "\n");
  }
}

// A file may have been seen and have no report.
void explain_nothing(Session& session, const ListRequest& request) {
  if (!request.filtered)
    return Output::note("there are no reports in " + session.settings().data_dir() +
                        "; 'tripod scan FILE' makes one");
  Output::note("no report matches");
  for (const auto* values : {&request.search.hashes(), &request.search.words()}) {
    for (const std::string& hash : *values) {
      const Result<Jobs> jobs = find_jobs(session, hash);
      if (!jobs || jobs->front().revision() != 0) continue;
      const pb::JobStatus& job = jobs->front();
      Output::note(fmt::format("{} was seen as {}, and has no report ({}): {}",
                               render::short_hash(job.sha256()), job.name(),
                               pb::Job::State_Name(job.state()), job.reason()));
    }
  }
}

Result<> list(Session& session, const ListRequest& request) {
  Output& output = session.output();
  const bool for_eyes = isatty(STDOUT_FILENO) != 0 && !output.is_json();
  const std::uint32_t limit = request.limit.value_or(for_eyes ? kLinesOnTerminal : 0);
  pb::Search search = request.search;
  search.set_all_sightings(request.sightings);
  if (!request.after.empty())
    search.set_after(TRIPOD_TRY(find_jobs(session, request.after)).front().sha256());
  std::uint64_t printed = 0;
  do {
    const std::uint32_t left = limit == 0 ? UINT32_MAX : limit - printed;
    search.set_limit(printed == 0 ? std::min(left, kFirstPage) : left);
    pb::SearchPage page = TRIPOD_TRY(session.ask<pb::SearchPage>(search));
    printed += page.listings_size();
    for (pb::Listing& listing : *page.mutable_listings())
      print(output, std::move(listing), request.sightings);
    search.set_after(page.next());
  } while (!search.after().empty() && (limit == 0 || printed < limit) && !output.is_broken());
  if (printed == 0 && request.after.empty()) explain_nothing(session, request);
  if (!search.after().empty() && !output.is_broken()) {
    Output::note(
        fmt::format("there are more: add --after {} for the next page, or --limit 0 for all",
                    render::short_hash(search.after())));
  }
  return {};
}

}  // namespace

Action list_command(Options& options) {
  auto& request = options.keep<ListRequest>();
  pb::Search& search = request.search;
  const auto filter = [&](const char* name, const char* type, const char* help,
                          auto take) -> Option& {
    return options.add(name, type, help, [&request, take](const std::string& word) -> Result<> {
      // An unset shell variable must not turn into a search for everything.
      if (trim(word).empty()) return fail("it is empty");
      request.filtered = true;
      take(to_utf8(word));
      return {};
    });
  };
  const auto any_of = [&](const char* name, const char* type, const char* help, auto* values) {
    filter(name, type, help, [values](std::string word) { values->Add(std::move(word)); }).is_list =
        true;
  };
  // For values that never hold a comma.
  const auto any_of_parts = [&](const char* name, const char* type, const char* help,
                                auto* values) {
    filter(name, type, help, [values](const std::string& word) {
      for (const std::string_view part : split(word, ',')) values->Add(std::string(part));
    }).is_list = true;
  };
  any_of("WORD", "", "A hash, package, indicator, technique, label, batch or tag",
         search.mutable_words());
  any_of_parts("--label", "LABEL", "benign, unknown, suspicious, malicious, or alert",
               search.mutable_labels());
  any_of_parts("--technique", "ID", "An ATT&CK technique, with its sub-techniques",
               search.mutable_techniques());
  any_of_parts("--hash", "HASH", "MD5, SHA-1 or SHA-256, of a sample or an app inside it",
               search.mutable_hashes());
  any_of_parts("--signer", "HASH", "The SHA-256 or SHA-1 of a certificate",
               search.mutable_signers());
  any_of_parts("--package", "NAME", "A package, or com.bank.* for all below com.bank",
               search.mutable_packages());
  any_of("--indicator", "VALUE",
         "A domain with its subdomains, an address, a CIDR block, a URL or a number",
         search.mutable_indicators());
  any_of("--batch", "NAME", "Seen in this batch", search.mutable_batches());
  any_of_parts("--tag", "TAG", "Tagged with 'tripod note'", search.mutable_tags());
  filter("--since", "WHEN", "Seen since a date, a time in UTC, or an age such as 7d",
         [&search](const std::string& word) { search.set_since(word); });
  filter("--until", "WHEN", "Seen up to then",
         [&search](const std::string& word) { search.set_until(word); });
  filter("--date", "DAY", "Seen on a day or in a month", [&search](const std::string& word) {
    search.set_since(word);
    search.set_until(word);
  });
  options
      .add("--open-tasks", "", "With a task that is still open",
           [&request](const std::string&) {
             request.filtered = true;
             request.search.set_open_tasks(true);
             return Result<>();
           })
      .is_flag = true;
  options.flag("--sightings", request.sightings, "Print every arrival of each sample");
  options.number("--limit", request.limit, 0U, UINT32_MAX,
                 "At most so many; 0 for all. On a terminal, 50");
  options.text("--after", request.after, "SHA256",
               "Start after this sample, which ended the last page");
  return [&](Session& session) { return list(session, request); };
}

}  // namespace tripod::client
