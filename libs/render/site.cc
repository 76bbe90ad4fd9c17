#include "render/site.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "proto/batch.pb.h"
#include "proto/queue.pb.h"
#include "proto/search.pb.h"

namespace tripod::embedded {
std::string_view site_icon();
}

namespace tripod::render {
namespace {

using Kind = Cell::Kind;

Links site() { return {.served = true}; }

Table listings(std::string title, const pb::SearchPage& page) {
  Table table{"samples", std::move(title), "", {"Verdict", "App", "Why", "SHA-256", "Last seen"}};
  for (const pb::Listing& listing : page.listings()) {
    const pb::Verdict& verdict = listing.verdict();
    const std::string& sha256 = listing.sample().sha256();
    const bool explains = verdict.label() != pb::Verdict::benign || listing.by_analyst();
    table.rows.push_back(
        {badge(pb::Verdict::Label_Name(verdict.label())),
         app_cell(sha256, listing.app().label(), listing.app().package(), listing.name()),
         words(explains ? verdict.reason() : "",
               join({remarks_on(listing, verdict.category()),
                     around("found inside ", join(listing.matched()))})),
         {.kind = Kind::kSamples, .samples = {sha256}},
         word(minute(listing.last_seen()))});
  }
  return table;
}

Table lanes(const pb::QueueState& queue) {
  Table table{"lanes", "Tasks", "", {"Stage", "Waiting", "Running", "State"}};

  for (const auto& lane : queue.lanes()) {
    const bool busy = lane.running() > 0 || lane.queued() > 0;
    table.rows.push_back({{.kind = Kind::kWord, .text = lane.name(), .note = lane.backend()},
                          number(lane.queued()),
                          number(lane.running()),
                          !lane.paused().empty() ? badge("paused")
                          : busy                 ? badge("busy", "running")
                                                 : badge("idle", "plain")});
  }
  return table;
}

Table workers(const pb::QueueState& queue) {
  Table table{"workers", "Workers", "", {"Stage", "Host", "Running"}};
  for (const auto& worker : queue.workers()) {
    table.rows.push_back({word(worker.stage()),
                          word(worker.node().empty() ? "this one" : worker.node()),
                          number(worker.running())});
  }
  return table;
}

Html option(const std::string& value, std::string_view text, std::string_view chosen = "") {
  return html(R"(<option value="{}"{}>{}</option>)", value, value == chosen ? " selected" : "",
              text);
}

}  // namespace

std::string site_page(std::string_view title, Tab tab, const Html& content) {
  const auto link = [&](Tab own, const char* path, const char* name) {
    return html(R"(<a href="{}"{}>{}</a>)", path,
                own == tab ? html(R"( aria-current="page")") : Html(), name);
  };
  const Html head = html(R"(<link rel="stylesheet" href="/tripod.css">
<link rel="icon" href="/tripod.svg">
<script src="/tripod.js"></script>)");
  const Html bar = html(
      R"(<a class="skip" href="#main">Skip to the content</a><nav class="tabs" aria-label="Pages">{}{}{}{}</nav>)"
      R"(<form action="/samples" role="search"><input type="search" name="q" aria-label="Search samples" )"
      R"(placeholder="Hash, package, host, technique…  /"></form>)",
      link(Tab::kDigest, "/", "Digest"), link(Tab::kBatches, "/batches", "Batches"),
      link(Tab::kSamples, "/samples", "Samples"), link(Tab::kQueue, "/queue", "Queue"));
  return html("{}{}{}", page_start(title, head, bar), content, page_end()).str();
}

std::string_view site_icon() { return embedded::site_icon(); }

Html message_html(std::string_view title, std::string_view text) {
  return html(R"(<section class="card"><h1>{}</h1><p class="soft">{}</p></section>)", title, text);
}

Html live(int seconds, const Html& content) {
  return html(
      R"(<p class="notice failed" id="stale" role="status" hidden>tripodd does not answer, so this )"
      R"(may be out of date.</p><div class="stack" data-live="{}">{}</div>)",
      seconds, content);
}

Html queue_html(const pb::QueueState& queue, const pb::Totals& totals,
                const std::vector<pb::JobStatus>& jobs, const pb::SearchPage& latest) {
  Html notices;
  for (const std::string& pause : queue.pauses())
    notices += html(R"(<p class="notice paused">{}</p>)", pause);
  if (queue.draining())
    notices += html(R"(<p class="notice paused">tripodd is about to stop.</p>)");
  Table table{"jobs",
              "Running and failed jobs",
              "",
              {"State", "File", "Waits on, or why it failed", "Batch"}};
  for (const pb::JobStatus& job : jobs) {
    Cell file = words(shorten(job.name(), 2 * kMaxNameBytes), short_hash(job.sha256()));
    if (job.revision() != 0) file.samples = {job.sha256()};
    table.rows.push_back({badge(pb::Job::State_Name(job.state())),
                          file,
                          words(job.reason()),
                          {.text = job.batch(), .link = batch_path(job.batch())}});
  }
  if (totals.running() + totals.failed() > jobs.size()) {
    table.remark = "The first few. 'tripod status --all' lists every one.";
  }
  const std::vector<Amount> amounts = {{"running", totals.running(), "running"},
                                       {"done", totals.done(), "done", "/samples"},
                                       {"failed", totals.failed(), "failed"},
                                       {"skipped", totals.skipped(), "plain"},
                                       {"cancelled", totals.cancelled(), "plain"}};
  return html(
      R"(<header class="card"><h1>Queue</h1>{}{}{}</header><div class="pair">{}{}</div>{}{})",
      notices, tiles(amounts, site()), shares(amounts), table_card(lanes(queue), site()),
      table_card(workers(queue), site()), table_card(table, site()),
      table_card(listings("The latest arrivals", latest), site()));
}

Html batches_html(const pb::Batches& batches, const std::vector<pb::Digest>& digests) {
  if (batches.batches().empty()) {
    return message_html("Batches",
                        "There are none yet. 'tripod submit --batch NAME PATH' starts one.");
  }
  std::uint64_t most_apps = 0;
  for (const pb::Digest& digest : digests)
    most_apps = std::max(most_apps, digest.counts().analysed());
  Html chart;
  for (const pb::Digest& digest : digests) {
    const std::string& name = digest.batch().name();
    chart += html("<dt>{}</dt><dd>{}</dd><dd class=\"number soft\">{} of {}</dd>",
                  site().to_page(batch_path(name), name), shares(label_amounts(digest), most_apps),
                  count(digest.counts().malicious() + digest.counts().suspicious(), "alert"),
                  digits(digest.counts().analysed()));
  }
  Html legend;
  for (const auto& [label, samples] : label_counts({})) legend += badge_html(label, label);
  if (!chart.empty())
    chart = html(R"(<dl class="chart">{}</dl><div class="row">{}</div>)", chart, legend);

  Table table{"batches", "All batches", "", {"State", "Name", "Started", "Files"}};
  std::uint64_t most_files = 0;
  for (const pb::BatchSummary& batch : batches.batches())
    most_files = std::max(most_files, batch.files());
  for (const pb::BatchSummary& batch : batches.batches()) {
    table.rows.push_back({batch.running() == 0
                              ? badge("done")
                              : badge(digits(batch.running()) + " running", "running"),
                          {.text = batch.name(), .link = batch_path(batch.name())},
                          word(minute(batch.started())),
                          bar(batch.files(), most_files, "plain")});
  }
  return html("<h1>Batches</h1>{}{}", card("verdicts", "Verdicts of the latest", "", chart),
              table_card(table, site()));
}

Html search_html(const Parameters& asked, const Result<pb::SearchPage>& found) {
  std::map<std::string, std::string> values(asked.begin(), asked.end());
  const auto input = [&](const char* name, const char* caption, const char* hint) {
    const bool is_main = std::string_view(name) == "q";
    return html(
        R"(<label class="{}"><span class="caption">{}</span><input type="{}" name="{}" value="{}" )"
        R"(placeholder="{}"></label>)",
        is_main ? "wide" : "", caption, is_main ? "search" : "text", name,
        Html::verbatim(values[name]), hint);
  };
  Html labels = option("", "any");
  for (const char* label : {"alert", "malicious", "suspicious", "unknown", "benign"}) {
    labels += option(label, label, values["label"]);
  }
  Html fields = html(
      R"({}<label><span class="caption">Verdict</span><select name="label">{}</select></label>{}{})",
      input("q", "Search", "Hash, package, host, technique or tag"), labels,
      input("batch", "Batch", ""), input("since", "Since", "7d, or a date"));
  // Links lead here with these, and a user need not type them.
  for (const char* name : {"package", "signer", "indicator", "tag"}) {
    if (!values[name].empty()) fields += input(name, name, "");
  }
  fields +=
      html(R"(<label class="check"><input type="checkbox" name="tasks"{}> Open tasks</label>)",
           values["tasks"].empty() ? "" : " checked");

  Html results = found ? table_html(listings("", *found), site())
                       : html(R"(<p class="notice failed">{}</p>)", found.error().message);
  if (results.empty()) {
    results = html(R"(<p class="soft">{}</p>)",
                   found->next().empty() ? "No sample matches." : "None so far matches.");
  }
  if (found && !found->next().empty()) {
    Parameters next = asked;
    next.emplace_back("after", found->next());
    results +=
        html(R"(<p><a rel="next" href="{}">Older samples →</a></p>)", address("/samples", next));
  }
  return html(
      R"(<h1>Samples</h1><form class="row" action="/samples">{}<button>Search</button></form>)"
      R"(<section class="card">{}</section>)",
      fields, results);
}

Html case_form(const pb::Report& report) {
  const std::string path = sample_path(report.sample().sha256());
  const pb::CaseRecord& record = report.case_record();
  Html buttons;
  const auto button = [&](const char* kind, const std::string& value, const std::string& caption) {
    buttons +=
        html(R"(<form method="post" action="{}/case"><input type="hidden" name="kind" value="{}">)"
             R"(<button name="text" value="{}">{}</button></form>)",
             path, kind, Html::verbatim(value), caption);
  };
  for (const pb::CaseRecord::Task& task : record.tasks()) {
    if (!task.done()) button("close", task.id(), "Done: " + shorten(task.text(), kMaxNameBytes));
  }
  for (const std::string& tag : record.tags()) button("untag", tag, "Untag " + tag);
  if (record.has_verdict()) button("verdict", "", "Withdraw the analyst's verdict");

  Html kinds = html("{}{}{}", option("note", "Note"), option("task", "Task"), option("tag", "Tag"));
  for (const auto& [label, samples] : label_counts({})) kinds += option(label, "Verdict: " + label);
  return html(
      R"(<form class="row" method="post" action="{}/case"><label><span class="caption">Add a</span>)"
      R"(<select name="kind">{}</select></label><label class="wide"><span class="caption">Text, or )"
      R"(the reason for a verdict</span><input type="text" name="text" required autocomplete="off">)"
      "</label><button>Save</button></form>{}",
      path, kinds, unless_empty(R"(<div class="row actions">{}</div>)", buttons));
}

}  // namespace tripod::render
