// The code browser: one page for each Query. As in `tripod inspect`, nothing is defanged.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/class_names.h"
#include "base/split.h"
#include "base/text.h"
#include "render/code_html.h"
#include "render/finding_html.h"
#include "render/framework_tables.h"
#include "render/site.h"

namespace tripod::render {
namespace {

using Query = pb::Query;

bool is_platform(std::string_view name) {
  const auto under = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return (under("Landroid/") && !under("Landroid/support/")) || under("Ljava/") ||
         under("Ljavax/") || under("Ldalvik/") || under("Lorg/json/") || under("[");
}

Html link(const std::string& path, const Html& content) {
  return html(R"(<a href="{}">{}</a>)", path, content);
}

Html mono(std::string_view text) { return html("<code>{}</code>", Html::verbatim(text)); }

Html lines_of(std::string_view text) {
  Html lines;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines += html("{}\n", Html::verbatim(line));
  }
  return unless_empty("<pre tabindex=\"0\">{}</pre>", lines);
}

class Browser {
 public:
  explicit Browser(const CodeView& view) : view_(view), paths_(view.paths), query_(view.query) {
    for (const pb::CodePoint& call : view.calls)
      calls_[{call.method(), call.offset()}] = &call.api();
  }

  Html write() const {
    Html body = view_.answer
                    ? answer(*view_.answer)
                    : html(R"(<p class="notice failed">{}</p>)", view_.answer.error().message);
    if (body.empty()) body = html(R"(<p class="card soft">There are none.</p>)");
    if (view_.answer && view_.answer->next() != 0) {
      body += html(R"(<p><a rel="next" href="{}">Next page →</a></p>)",
                   paths_.to(query_.kind(), query_.subject(), view_.answer->next()));
    }
    return html("{}{}", header(), body);
  }

 private:
  Html header() const {
    Html tabs;
    const auto kinds =
        view_.is_binary
            ? std::vector{Query::binaries, Query::code, Query::strings, Query::leaks}
            : std::vector{Query::classes,    Query::manifest, Query::files, Query::binaries,
                          Query::frameworks, Query::strings,  Query::leaks};
    for (const auto kind : kinds) {
      tabs += html(R"(<a href="{}"{}>{}</a>)", paths_.to(kind),
                   kind == query_.kind() ? html(R"( aria-current="page")") : Html(),
                   capitalised(Query::Kind_Name(kind)));
    }
    return html(
        R"(<header><p>{}</p><h1>{}</h1>{}</header><div class="row apart"><nav class="tabs" aria-label="Code">{}</nav>)"
        R"(<form class="find" action="{}/code" role="search"><input type="hidden" name="kind" value="search">)"
        R"(<input type="hidden" name="origin" value="{}"><input type="search" name="subject" value="{}" )"
        R"(aria-label="Search the code" placeholder="Strings, classes, methods"></form></div>)",
        link(sample_path(paths_.sha256), "← Report"), view_.app,
        unless_empty(R"(<p class="soft">Inside {}</p>)", paths_.origin), tabs,
        sample_path(paths_.sha256), Html::verbatim(paths_.origin),
        Html::verbatim(query_.kind() == Query::search ? query_.subject() : ""));
  }

  Html answer(const pb::Answer& answer) const {
    Html body;
    for (const pb::MethodCode& code : answer.methods()) body += method(code);
    for (const pb::ClassInfo& info : answer.classes()) body += class_card(info);
    body += query_.kind() == Query::classes
                ? card("", "Classes, the app's own first", "", packages(answer.names()))
                : card("", "Classes and methods", "", names(answer.names()));
    body += points(answer.points());
    body += card("", "Strings", "", strings(answer.strings()));
    body += table_card(files(answer.files()), {.served = true});
    body += leaks(answer.leaks());
    for (const Table& table : framework_tables(answer.frameworks(), paths_.sha256, paths_.origin))
      body += table_card(table, {.served = true});
    if (query_.kind() == Query::file) {
      const std::string& bytes = answer.content();
      const bool is_text = bytes.find('\0') == std::string::npos;
      body +=
          card("", query_.subject(), "", lines_of(is_text ? bytes : terminal(query_, answer, {})));
    } else if (query_.kind() == Query::manifest || query_.kind() == Query::index ||
               query_.kind() == Query::binaries) {
      body += card("", capitalised(Query::Kind_Name(query_.kind())), "",
                   lines_of(terminal(query_, answer, {.width = 120})));
    }
    return body;
  }

  // Where a class, a field or a method is best looked at.
  std::string path_of(const std::string& name) const {
    const bool is_member = name.find(";->") != std::string::npos;
    // A native function's name is not a descriptor.
    if (!is_member) return paths_.to(name.ends_with(';') ? Query::class_info : Query::method, name);
    if (name.find('(') == std::string::npos) return paths_.to(Query::field_uses, name);
    return paths_.to(is_platform(name) ? Query::callers : Query::method, name);
  }

  // `owner` is left out of each name.
  Html names(const List<std::string>& all, std::string_view owner = "") const {
    Html items;
    for (const std::string& name : all) {
      const bool outside =
          is_platform(name) && name.ends_with(';') && name.find("->") == std::string::npos;
      const Html text = mono(name.starts_with(owner) ? name.substr(owner.size()) : name);
      items +=
          html("<li>{}</li>\n",
               outside && query_.kind() == Query::class_info ? text : link(path_of(name), text));
    }
    return unless_empty(R"(<ul class="names">{}</ul>)", items);
  }

  // Each package stands where its first class does.
  Html packages(const List<std::string>& classes) const {
    std::vector<std::pair<std::string, Html>> runs;
    for (const std::string& name : classes) {
      const std::string java = java_name(name);
      const std::size_t dot = java.rfind('.');
      const std::string package = dot == std::string::npos ? "No package" : java.substr(0, dot);
      auto run = std::ranges::find(runs, package, &std::pair<std::string, Html>::first);
      if (run == runs.end()) run = runs.emplace(run, package, Html());
      run->second += html("<li>{}</li>\n", link(path_of(name), mono(java.substr(dot + 1))));
    }
    Html all;
    for (const auto& [package, items] : runs) {
      all +=
          html(R"(<h3 class="package">{}</h3><ul class="names columns">{}</ul>)", package, items);
    }
    return all;
  }

  Html method(const pb::MethodCode& code) const {
    Html lines;
    bool marked = false;
    for (const pb::CodeLine& line : code.lines()) {
      const bool cited = view_.marked && !marked && holds(line, *view_.marked);
      marked = marked || cited;
      lines +=
          code_line(line, line.text(), cited,
                    html(R"(<span class="goto"{}>{}</span>)",
                         cited ? html(R"( id="cited")") : Html(), callees(code.method(), line)));
    }
    const std::string owner = std::string(split_once(code.method(), ";->").first) + ";";
    return html(
        R"(<section class="card"><div class="row apart"><h2>{}</h2><nav class="tabs">{}{}{}</nav></div>)"
        R"(<div class="soft">{}</div>{}{}</section>)",
        member_name(code.method()),
        owner == code.method() + ";" ? Html() : link(paths_.to(Query::class_info, owner), "Class"),
        link(paths_.to(Query::callers, code.method()), "Callers"),
        link(paths_.to(Query::callees, code.method()), "Calls"), mono(code.method()),
        html(
            R"(<ol class="code"><li><span class="at">    </span><b class="text">{}</b></li>{}</ol>)",
            Html::verbatim(code.declaration()), lines),
        unless_empty(R"(<p class="notice unknown">Not read: {}</p>)", code.problem()));
  }

  // Links to the app's methods that a line calls.
  Html callees(const std::string& method, const pb::CodeLine& line) const {
    std::vector<std::uint32_t> offsets(line.folded().begin(), line.folded().end());
    if (!line.structural()) offsets.push_back(line.offset());
    std::set<std::string_view> seen;
    Html links;
    for (const std::uint32_t offset : offsets) {
      const auto call = calls_.find({method, offset});
      if (call == calls_.end()) continue;
      const std::string& called = *call->second;
      if (called.find(";->") == std::string::npos || is_platform(called) ||
          !seen.insert(called).second)
        continue;
      links += html(" {}", link(path_of(called), member_name(called)));
    }
    return links;
  }

  Html class_card(const pb::ClassInfo& info) const {
    List<std::string> parents;
    if (!info.superclass().empty()) *parents.Add() = info.superclass();
    parents.MergeFrom(info.interfaces());
    return html(
        R"(<section class="card"><div class="row apart"><h2>{}</h2><nav class="tabs">{}</nav></div>)"
        R"(<dl class="facts"><dt>File</dt><dd>{}</dd>{}{}{}</dl></section>)",
        info.name(), link(paths_.to(Query::method, info.name()), "All its code"), info.file(),
        unless_empty("<dt>Inherits</dt><dd>{}</dd>", names(parents)),
        unless_empty("<dt>Fields</dt><dd>{}</dd>", names(info.fields(), info.name() + "->")),
        unless_empty("<dt>Methods</dt><dd>{}</dd>", names(info.methods(), info.name() + "->")));
  }

  Html place(const pb::CodePoint& point) const {
    return link(paths_.to(point), member_name(point.method()) + " at " + position(point));
  }

  Html points(const List<pb::CodePoint>& all) const {
    Html items;
    for (const pb::CodePoint& point : all) {
      const bool leads_on = query_.kind() == Query::callees && !point.api().empty();
      items +=
          html("<tr><td class=\"words\">{}</td><td class=\"words\"><code>{}</code></td></tr>\n",
               leads_on ? link(path_of(point.api()), member_name(point.api())) : place(point),
               highlighted(point.code().empty() ? point.api() : point.code()));
    }
    const char* title = query_.kind() == Query::callers   ? "Callers of "
                        : query_.kind() == Query::callees ? "Calls made by "
                                                          : "Uses of ";
    return card("", title + member_name(query_.subject()), "",
                unless_empty("<table><tbody>{}</tbody></table>", items));
  }

  Html strings(const List<pb::StringInfo>& all) const {
    Html items;
    for (const pb::StringInfo& info : all) {
      Html uses;
      for (const pb::CodePoint& use : info.uses()) uses += html("<small>{}</small>", place(use));
      const auto listed = static_cast<std::uint32_t>(info.uses_size());
      if (info.use_count() > listed)
        uses += html("<small>and {} more</small>", info.use_count() - listed);
      items += html("<tr><td class=\"words string\">{}</td><td class=\"words\">{}</td></tr>\n",
                    mono('"' + info.value() + '"'), uses);
    }
    return unless_empty("<table><tbody>{}</tbody></table>", items);
  }

  Table files(const List<pb::FileEntry>& all) const {
    Table table{"files", "Files", "", {"Name", "Type", "Bytes"}};
    for (const pb::FileEntry& file : all) {
      table.rows.push_back({{.kind = Cell::Kind::kCode,
                             .text = file.name(),
                             .note = file.view() == pb::device ? "" : pb::View_Name(file.view()),
                             .link = paths_.to(Query::file, file.name())},
                            word(file.type()),
                            number(file.size())});
    }
    return table;
  }

  // Drawn as findings are.
  Html leaks(const List<pb::Flow>& flows) const {
    const FetchMethod none;
    const Links links{.served = true};
    FindingWriter writer(paths_.sha256, none, links);
    Html items;
    for (int number = 1; const pb::Flow& flow : flows) {
      pb::Finding finding;
      finding.set_severity(pb::Finding::info);
      finding.set_title(fmt::format("{} → {}{}", flow.from(), flow.to(),
                                    flow.library() ? " (library code)" : ""));
      pb::Evidence& evidence = *finding.add_evidence();
      evidence.set_grade(flow.implicit() ? pb::Evidence::reachable : pb::Evidence::flows);
      evidence.set_origin(paths_.origin);
      evidence.set_method(flow.sink().method());
      evidence.set_offset(flow.sink().offset());
      evidence.set_address(flow.sink().address());
      evidence.set_api(flow.sink().api());
      evidence.set_code(flow.sink().code());
      if (!flow.routes().empty()) *evidence.mutable_route() = flow.routes(0);
      *evidence.add_steps() = flow.source();
      evidence.mutable_steps()->MergeFrom(flow.steps());
      items += writer.write(finding, fmt::format("leak{}", number), {}, number == 1);
      ++number;
    }
    return unless_empty(R"(<section class="findings">{}</section>)", items);
  }

  const CodeView& view_;
  const CodePaths& paths_;
  const Query& query_;
  std::map<std::pair<std::string_view, std::uint32_t>, const std::string*> calls_;
};

}  // namespace

Html browser_html(const CodeView& view) { return Browser(view).write(); }

}  // namespace tripod::render
