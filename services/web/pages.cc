#include "web/pages.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "client/cited_code.h"
#include "proto/batch.pb.h"
#include "proto/queue.pb.h"
#include "proto/search.pb.h"
#include "render/json.h"
#include "render/relatives.h"
#include "render/site.h"
#include "store/timestamp.h"
#include "tools/relatives.h"

namespace tripod::web {
namespace {

using client::Session;
using render::Html;
using render::Tab;

constexpr std::uint32_t kRows = 50;
constexpr std::uint32_t kLatestArrivals = 8;
constexpr std::size_t kJobsShown = 20;
constexpr std::uint32_t kCodeItems = 500;
// Each costs the listing of a method.
constexpr std::uint32_t kQuotesOnPage = 100;
constexpr std::uint32_t kMethodsOnPage = 50;
constexpr std::uint32_t kFileBytes = 32 << 10;
constexpr std::size_t kChartedBatches = 14;
constexpr int kQueueSeconds = 2;
constexpr int kDigestSeconds = 10;

Response page(std::string_view title, Tab tab, const Html& content) {
  return {.body = render::site_page(title, tab, content)};
}

Response refusal(int status, std::string_view title, std::string_view why) {
  return {.status = status,
          .body = render::site_page(title, Tab::kNone, render::message_html(title, why))};
}

Response no_report(const std::string& sha256) {
  return refusal(404, "No such report", "The store holds no report of " + sha256 + ".");
}

// Protobuf carries only UTF-8.
std::string text(const Request& request, const std::string& name) {
  return to_utf8(request.parameter(name));
}

std::optional<std::uint32_t> number(const Request& request, const std::string& name) {
  const std::string digits = request.parameter(name);
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return error == std::errc() && *end == '\0' ? std::optional(value) : std::nullopt;
}

// `write` makes the body, given a format that is not JSON.
template <class Message, class Write>
Result<Response> download(const std::string& format_name, const std::string& name,
                          const Message& message, const Write& write) {
  const render::Format* format = render::find_format(format_name);
  if (format == nullptr && format_name != "json") {
    return refusal(400, "No such format", format_name + " is not one that Tripod writes.");
  }
  Response response{.type = std::string(format ? format->media_type : "application/json")};
  response.body = format ? TRIPOD_TRY(write(*format)) : render::json(message) + "\n";
  response.headers["Content-Disposition"] =
      fmt::format("attachment; filename=\"{}.{}\"", render::percent_encoded(name, "-_"),
                  format ? format->extension : "json");
  return response;
}

Result<pb::Digest> digest_of(Session& session, const std::string& name, std::uint32_t limit) {
  pb::DigestRequest request;
  request.set_name(name);
  request.set_limit(limit);
  return session.ask<pb::Digest>(request);
}

Result<Response> digest_page(Session& session, const std::string& name, Tab tab) {
  const Result<pb::Digest> digest = digest_of(session, name, kRows);
  if (!digest) return refusal(404, "No digest", digest.error().message);
  const Html content = render::digest_html(*digest, {.served = true});
  return page("Batch " + name, tab,
              digest->counts().running() > 0 ? render::live(kDigestSeconds, content) : content);
}

Result<Response> home(const Request& /*request*/, Session& session) {
  const auto batches = TRIPOD_TRY(session.ask<pb::Batches>(pb::BatchesRequest()));
  if (!batches.batches().empty())
    return digest_page(session, batches.batches(0).name(), Tab::kDigest);
  return redirect("/samples");
}

Result<Response> batch(const Request& request, Session& session) {
  const std::string name = text(request, "name");
  const std::string format = text(request, "format");
  if (format.empty()) return digest_page(session, name, Tab::kBatches);
  const Result<pb::Digest> digest = digest_of(session, name, 0);
  if (!digest) return refusal(404, "No digest", digest.error().message);
  return download(format, name, *digest, [&](const render::Format& wanted) -> Result<std::string> {
    std::string body;
    TRIPOD_TRY(render::write_batch(
        wanted, {client::cited_code(session), &*digest},
        [&](const std::string& sha256) { return session.report(sha256, 0); },
        [&](std::string_view piece) { return body += piece, true; }));
    return body;
  });
}

Result<Response> batches(const Request& /*request*/, Session& session) {
  const auto all = TRIPOD_TRY(session.ask<pb::Batches>(pb::BatchesRequest()));
  std::vector<pb::Digest> digests;
  pb::DigestRequest request;
  request.set_only_labels(true);
  for (const pb::BatchSummary& summary : all.batches()) {
    if (digests.size() == kChartedBatches) break;
    request.set_name(summary.name());
    digests.push_back(TRIPOD_TRY(session.ask<pb::Digest>(request)));
  }
  return page("Batches", Tab::kBatches, render::batches_html(all, digests));
}

// A page of the store's may be short, so this joins a few.
Result<pb::SearchPage> find(Session& session, pb::Search search, std::uint32_t rows) {
  constexpr int kMaxPages = 20;
  pb::SearchPage found;
  for (int pages = 0; pages < kMaxPages && std::cmp_less(found.listings_size(), rows); ++pages) {
    search.set_limit(rows - found.listings_size());
    const auto more = TRIPOD_TRY(session.ask<pb::SearchPage>(search));
    found.mutable_listings()->MergeFrom(more.listings());
    found.set_next(more.next());
    search.set_after(more.next());
    if (more.next().empty()) break;
  }
  return found;
}

Result<Response> samples(const Request& request, Session& session) {
  pb::Search search;
  render::Parameters asked;
  const auto take = [&](const std::string& name) {
    return asked.emplace_back(name, text(request, name)).second;
  };
  for (const auto& [name, list] :
       {std::pair("q", search.mutable_words()), std::pair("label", search.mutable_labels()),
        std::pair("batch", search.mutable_batches()),
        std::pair("package", search.mutable_packages()),
        std::pair("signer", search.mutable_signers()), std::pair("tag", search.mutable_tags()),
        std::pair("indicator", search.mutable_indicators())}) {
    std::string value = take(name);
    if (value.find_first_not_of(' ') != std::string::npos) list->Add(std::move(value));
  }
  search.set_since(take("since"));
  search.set_open_tasks(!take("tasks").empty());
  search.set_after(text(request, "after"));
  return page("Samples", Tab::kSamples, render::search_html(asked, find(session, search, kRows)));
}

Result<Response> queue(const Request& /*request*/, Session& session) {
  pb::Request request;
  request.set_totals(true);
  const pb::Totals totals = TRIPOD_TRY(session.call(request)).totals();
  std::vector<pb::JobStatus> jobs;
  for (const pb::Job::State state : {pb::Job::running, pb::Job::failed}) {
    for (pb::JobStatus& job : TRIPOD_TRY(session.jobs("", state, kJobsShown)))
      jobs.push_back(std::move(job));
  }
  const auto state = TRIPOD_TRY(session.ask<pb::QueueState>(pb::QueueRequest()));
  const auto latest = TRIPOD_TRY(find(session, {}, kLatestArrivals));
  return page("Queue", Tab::kQueue,
              render::live(kQueueSeconds, render::queue_html(state, totals, jobs, latest)));
}

Result<Response> sample(const Request& request, Session& session) {
  const std::string& sha256 = request.captures[0];
  const pb::Report report =
      TRIPOD_TRY(session.report(sha256, number(request, "revision").value_or(0)));
  if (report.revision() == 0) return no_report(sha256);
  const render::FetchMethod code = client::cited_code(session);
  if (const std::string format = text(request, "format"); !format.empty()) {
    return download(format, sha256, report,
                    [&](const render::Format& wanted) -> Result<std::string> {
                      const auto document = wanted.make({code});
                      const std::string first = document->add(report);
                      return first + document->finish();
                    });
  }
  return page(render::capitalised(render::headline(report)), Tab::kNone,
              render::report_html(report, code, {.served = true}, render::case_form(report)));
}

Result<Response> similar(const Request& request, Session& session) {
  const std::string& sha256 = request.captures[0];
  const pb::Report report = TRIPOD_TRY(session.report(sha256, 0));
  if (report.revision() == 0) return no_report(sha256);
  const std::string title = "Relatives · " + render::app_name(report);
  const std::string to = text(request, "to");
  if (to.empty()) {
    const auto found = tools::find_relatives(session, report, {.limit = kRows});
    return page(title, Tab::kNone, render::relatives_html(report, found));
  }
  const pb::Report other = session.report(to, 0).value_or(pb::Report());
  if (other.revision() == 0) return no_report(to);
  return page(title, Tab::kNone, render::differences_html(report, tools::compare(report, other)));
}

Result<Response> add_to_case(const Request& request, Session& session) {
  pb::CaseRequest change;
  change.set_sha256(request.captures[0]);
  change.set_time(store::timestamp());
  pb::CaseEvent& event = *change.add_events();
  event.set_text(text(request, "text"));
  event.set_author("web");
  const std::string kind_name = text(request, "kind");
  pb::Verdict::Label label = pb::Verdict::no_label;
  pb::CaseEvent::Kind kind = pb::CaseEvent::verdict;
  if (!pb::Verdict::Label_Parse(kind_name, &label) &&
      !pb::CaseEvent::Kind_Parse(kind_name, &kind)) {
    return refusal(400, "Nothing was saved", "Choose a note, a task, a tag or a verdict.");
  }
  event.set_kind(kind);
  event.set_label(label);
  const Result<pb::CaseRecord> saved = session.ask<pb::CaseRecord>(change);
  if (!saved) return refusal(400, "Nothing was saved", saved.error().message);
  // A verdict shows at the top, and all else in the case record.
  const bool at_top = kind == pb::CaseEvent::verdict;
  return redirect(render::sample_path(change.sha256()) +
                  (at_top ? "" : "#" + render::report_id(change.sha256()) + "case"));
}

std::uint32_t items_on_page(pb::Query::Kind kind) {
  if (kind == pb::Query::file) return kFileBytes;
  if (kind == pb::Query::method || kind == pb::Query::code) return kMethodsOnPage;
  return kind == pb::Query::callers || kind == pb::Query::field_uses ? kQuotesOnPage : kCodeItems;
}

Result<Response> code(const Request& request, Session& session) {
  const std::string& sha256 = request.captures[0];
  const pb::Report report = TRIPOD_TRY(session.report(sha256, 0));
  if (report.revision() == 0) return no_report(sha256);
  render::CodeView view{.app = render::app_name(report),
                        .is_binary = render::is_binary(report.sample()),
                        .paths = {sha256, text(request, "origin")},
                        .marked = number(request, "at")};
  pb::Query& query = view.query;
  pb::Query::Kind kind = view.is_binary ? pb::Query::binaries : pb::Query::classes;
  pb::Query::Kind_Parse(request.parameter("kind"), &kind);
  query.set_kind(kind);
  query.set_subject(text(request, "subject"));
  query.set_origin(view.paths.origin);
  query.set_start(number(request, "start").value_or(0));
  query.set_limit(items_on_page(kind));
  view.answer = client::put_query(session, sha256, query);
  if (view.answer && kind == pb::Query::method) {
    pb::Query calls = query;
    calls.set_kind(pb::Query::callees);
    calls.clear_start();
    calls.clear_limit();
    if (const auto made = client::put_query(session, sha256, calls)) view.calls = made->points();
  }
  const std::string title = query.subject().empty() ? "Code" : render::member_name(query.subject());
  return page(title + " · " + view.app, Tab::kNone, render::browser_html(view));
}

}  // namespace

void add_pages(Routes& routes) {
  const auto asset = [&](const std::string& path, const char* type, std::string_view content) {
    routes.get(path, [=](const Request& /*request*/, Session& /*session*/) -> Result<Response> {
      return Response{.type = type, .body = std::string(content)};
    });
  };
  asset(R"(/tripod\.css)", "text/css; charset=utf-8", render::style_sheet());
  asset(R"(/tripod\.js)", "text/javascript; charset=utf-8", render::script());
  asset(R"(/tripod\.svg)", "image/svg+xml", render::site_icon());
  routes.get("/", home);
  routes.get("/batch", batch);
  routes.get("/batches", batches);
  routes.get("/samples", samples);
  routes.get("/queue", queue);
  routes.get("/sample/([0-9a-f]{64})", sample);
  routes.get("/sample/([0-9a-f]{64})/code", code);
  routes.get("/sample/([0-9a-f]{64})/similar", similar);
  routes.post("/sample/([0-9a-f]{64})/case", add_to_case);
}

}  // namespace tripod::web
