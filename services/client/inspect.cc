// `tripod inspect`: one view of one file, straight from a confined child, with no daemon or store.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/ascii.h"
#include "base/lower_case.h"
#include "base/text.h"
#include "client/commands.h"
#include "client/records.h"
#include "extractor/bridge.h"
#include "render/json.h"
#include "render/terminal.h"
#include "store/samples.h"

namespace tripod::client {
namespace {

struct InspectRequest {
  std::string file;
  std::string view;
  std::string subject;  // The METHOD, CLASS, FIELD, TEXT or NAME, if one was given.
  std::string origin;   // An APK or DEX inside the file: see Bundle.origin.
  std::string tool;
  bool json = false;
};

struct View {
  std::string_view name;
  std::string_view subject;  // In brackets if it may be left out.
  pb::Query::Kind kind;
  // The fields of Answer that belong to it. If there can be several pages, the first is the long
  // one.
  std::array<std::string_view, 4> fields;
};

constexpr auto kViews = std::to_array<View>({
    {"manifest", "", pb::Query::manifest, {"app", "signers", "anomalies", "gaps"}},
    {"index", "", pb::Query::index, {"stats", "anomalies", "gaps"}},
    {"code", "[METHOD]", pb::Query::code, {"methods"}},
    {"callers", "METHOD", pb::Query::callers, {"points"}},
    {"callees", "METHOD", pb::Query::callees, {"points"}},
    {"class", "CLASS", pb::Query::class_info, {"classes"}},
    {"uses", "FIELD", pb::Query::field_uses, {"points"}},
    {"search", "TEXT", pb::Query::search, {"strings", "names", "points"}},
    {"leaks", "", pb::Query::leaks, {"leaks", "gaps"}},
    {"strings", "[SCRIPT]", pb::Query::strings, {"strings"}},
    {"binaries", "", pb::Query::binaries, {"binaries", "anomalies", "gaps"}},
    {"frameworks", "", pb::Query::frameworks, {"frameworks"}},
    {"files", "", pb::Query::files, {"files", "anomalies", "gaps"}},
    {"file", "NAME", pb::Query::file, {"content"}},
});

std::string inspect_views() {
  std::string views;
  for (const View& view : kViews) {
    views += fmt::format("{}{}{}{}", views.empty() ? "" : " | ", view.name,
                         view.subject.empty() ? "" : " ", view.subject);
  }
  return views;
}

Result<const View*> find_view(const InspectRequest& request) {
  const auto* view = std::ranges::find(kViews, request.view, &View::name);
  if (view == kViews.end()) {
    if (std::ranges::count(kViews, request.file, &View::name) > 0) {
      return fail("the file comes first: 'tripod inspect {} {}'", request.view, request.file);
    }
    return fail("there is no view \"{}\": choose from {}", request.view, inspect_views());
  }
  if (view->subject.empty() && !request.subject.empty()) {
    return fail("the view {} takes no argument, but got \"{}\"", view->name, request.subject);
  }
  if (request.subject.empty() && !view->subject.empty() && !view->subject.starts_with('[')) {
    return fail("the view {} needs a {}", view->name, view->subject);
  }
  return view;
}

std::string_view inside_brackets(std::string_view json) { return json.substr(1, json.size() - 2); }

// Merges pages into one JSON object. The long list is passed on page by page, so that memory does
// not grow with it.
class JsonPages {
 public:
  explicit JsonPages(const View& view) : view_(view) {}

  // The next piece of the line.
  std::string add(pb::Answer page) {
    const bool last = page.next() == 0;
    const auto* lead = pb::Answer::descriptor()->FindFieldByName(std::string(view_.fields[0]));
    std::string out;
    if (lead->is_repeated()) {
      if (!std::exchange(opened_, true)) out = fmt::format("{{\"{}\":[", lead->name());
      const std::string list = render::json_value(page, lead->name());
      if (list != "[]" && std::exchange(has_elements_, true)) out += ',';
      out += inside_brackets(list);
      pb::Answer::GetReflection()->ClearField(&page, lead);
    }
    rest_.mutable_content()->append(page.content());
    page.clear_content();
    rest_.MergeFrom(page);
    if (!last) return out;

    if (lead->is_repeated()) {
      out += ']';
    } else if (view_.kind == pb::Query::index) {
      out = fmt::format("{{{}", inside_brackets(render::json(rest_.stats())));
    } else {
      out = "{" + member(lead->name());
    }
    for (const std::string_view field : std::span(view_.fields).subspan(1)) {
      if (!field.empty()) out += "," + member(field);
    }
    return out + "}\n";
  }

 private:
  std::string member(std::string_view field) const {
    return fmt::format("\"{}\":{}", field, render::json_value(rest_, field));
  }

  const View& view_;
  pb::Answer rest_;
  bool opened_ = false;
  bool has_elements_ = false;
};

pb::Answer list_with(const std::string& tool, pb::Query query, const extractor::ChildPlan& plan,
                     extractor::Child& child) {
  query.set_kind(pb::Query::tool_code);
  query.set_tool(to_utf8(tool));
  return extractor::Bridge(plan.limits).answer({}, query, [&child](const pb::Query& ordinary) {
    auto answer = child.answer(ordinary);
    pb::Answer refusal;
    if (!answer) refusal.set_error(answer.error().message());
    return answer.value_or(refusal);
  });
}

Result<> print_view(const InspectRequest& request, const View& view,
                    const extractor::ChildPlan& plan) {
  pb::Query query;
  const bool one_method = view.kind == pb::Query::code && !request.subject.empty();
  query.set_kind(one_method ? pb::Query::method : view.kind);
  query.set_subject(to_utf8(request.subject));
  query.set_origin(to_utf8(request.origin));

  const auto child = extractor::Child::start(plan, request.file);
  if (!child) return fail("{}", child.error().message());
  const render::Style style = render::stdout_style();
  JsonPages json(view);
  bool printed = false;
  do {
    auto page = request.tool.empty() ? (*child)->answer(query)
                                     : list_with(request.tool, query, plan, **child);
    if (!page) return fail("{}", page.error().message());
    if (!page->error().empty()) return fail("{}", page->error());
    const std::uint32_t next = page->next();
    const std::string text =
        request.json ? json.add(*std::move(page)) : render::terminal(query, *page, style);
    if (auto written = write_all(STDOUT_FILENO, text); !written) {
      return errno == EPIPE ? Result<>() : written;
    }
    printed |= !text.empty();
    query.set_start(next);
  } while (query.start() != 0);
  if (!printed) fmt::print(stderr, "Nothing found.\n");
  return {};
}

// A feed's member, or a file from the spool, is found nowhere but in the store.
Result<std::string> find_file(Session& session, const std::string& typed) {
  if (access(typed.c_str(), F_OK) == 0 || !is_hex(lower_case(typed)) || !require_store(session)) {
    return typed;
  }
  const Jobs jobs = TRIPOD_TRY(find_jobs(session, typed));
  std::string path = store::sample_path(session.settings().data_dir(), jobs.front().sha256());
  if (access(path.c_str(), F_OK) == 0) return path;
  return fail("{}: its file has been pruned; submit it again", typed);
}

Result<> run(const InspectRequest& request, const pb::Settings& settings) {
  const View& view = *TRIPOD_TRY(find_view(request));
  if (!request.tool.empty() && (view.kind != pb::Query::code || request.subject.empty())) {
    return fail("--tool goes with the view code, and a METHOD");
  }
  const extractor::ChildPlan plan = TRIPOD_TRY(extractor::sample_plan(settings));
  const Result<> printed = print_view(request, view, plan);
  if (!printed) return fail("{}: {}", request.file, printed.error().message);
  return {};
}

}  // namespace

Action inspect_command(Options& options) {
  auto& request = options.keep<InspectRequest>();
  options.text("FILE", request.file, "", "An app, or the hash of a stored one").required();
  options.text("VIEW", request.view, "", inspect_views()).required();
  options.text("SUBJECT", request.subject, "", "What the view is of");
  options.text("--origin", request.origin, "PATH", "An APK or DEX inside the app");
  options.text("--tool", request.tool, "NAME", "Print the code as an outside tool lists it");
  return [&request](Session& session) -> Result<> {
    // A reader that has seen enough, such as head, is no error.
    std::signal(SIGPIPE, SIG_IGN);
    request.file = TRIPOD_TRY(find_file(session, request.file));
    request.json = session.output().is_json();
    pb::Settings settings = session.settings();
    settings.mutable_model()->clear_key();
    return run(request, settings);
  };
}

}  // namespace tripod::client
