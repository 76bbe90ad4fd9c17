#include "render/finding_html.h"

#include <algorithm>

#include "base/text.h"
#include "render/code_html.h"
#include "render/paths.h"

namespace tripod::render {
namespace {

using Role = Step::Role;

// Lines on either side of a cited one, and of a call on the way to it.
constexpr int kReach = 6;
constexpr int kCallReach = 1;
// The findings come worst first, so what these leave out matters least.
constexpr std::size_t kMaxMethods = 200;
constexpr std::size_t kOpenTrails = 3;
constexpr std::size_t kMaxLineBytes = 600;

std::string shown_line(std::string_view text) { return defang_urls(shorten(text, kMaxLineBytes)); }

// "SMS_RECEIVED → SmsMessage.getMessageBody → OutputStream.write": the finding at a glance.
Html chain(const pb::Finding& finding) {
  const auto best = std::ranges::max_element(finding.evidence(), {}, &pb::Evidence::grade);
  if (best == finding.evidence().end() || best->api().empty()) return {};
  Html links;
  const auto add = [&](std::string_view tone, const std::string& text) {
    if (!text.empty()) links += html(R"(<code class="{}">{}</code>)", tone, shorten(text, 60));
  };
  const pb::Entry& entry = best->route().entry();
  const std::string& start = entry.actions().empty() || entry.kind() == pb::Entry::activity
                                 ? entry.component()
                                 : entry.actions(0);
  add("trigger", start.empty() ? member_name(entry.method()) : start.substr(start.rfind('.') + 1));
  if (!best->steps().empty()) add("source", member_name(best->steps(0).api()));
  add(best->steps().empty() ? "plain" : "sink", member_name(best->api()));
  return html(R"(<span class="row chain">{}</span>)", links);
}

}  // namespace

Html FindingWriter::write(const pb::Finding& finding, const std::string& id, const Facts& facts,
                          bool open) {
  const std::vector<Trail> trails = trails_of(finding);
  Html first;
  Html rest;
  for (std::size_t i = 0; i < trails.size(); ++i)
    (i < kOpenTrails ? first : rest) += trail(trails[i]);
  if (!rest.empty()) {
    first +=
        html(R"(<details><summary class="soft">{}</summary><div class="stack">{}</div></details>)",
             count(trails.size() - kOpenTrails, "more path"), rest);
  }
  const std::string& severity = pb::Finding::Severity_Name(finding.severity());
  return html(
      "<details class=\"card finding {}\" id=\"{}\"{}>"
      "<summary><span class=\"row\">{}<h3>{}</h3>{}</span><small>{}</small>{}</summary>\n"
      "<div class=\"body\"><div class=\"stack\">{}{}</div>{}</div></details>\n",
      severity, id, open ? " open" : "", badge_html(severity, severity), finding.title(),
      finding.disputed() ? badge_html("disputed", "unknown") : Html(),
      finding.points() == 0 ? "" : count(finding.points(), "point"), chain(finding),
      unless_empty("<p>{}</p>", finding.summary()), first, facts_html(facts));
}

Html FindingWriter::trail(const Trail& trail) {
  Html steps;
  for (const Step& each : trail.steps) {
    steps += html("<li class=\"step {}\"><span class=\"role\">{}</span>{}</li>\n", each.tone(),
                  each.name(), step(each, trail.origin));
  }
  return html(R"(<div class="trail"><p class="caption">{}</p><ol>{}</ol></div>)", trail.heading(),
              steps);
}

Html FindingWriter::step(const Step& step, const std::string& origin) {
  if (step.points.empty()) return html(R"(<div class="what">{}</div>)", step.text);
  Html excerpts;
  for (const pb::CodePoint& point : step.points) {
    excerpts += excerpt(point, origin, step.role == Role::kCalls ? kCallReach : kReach);
  }
  if (step.role == Role::kCalls) {
    return html("<details><summary><small>{}</small></summary>{}</details>", step.text, excerpts);
  }
  const pb::CodePoint& point = step.points[0];
  const std::string place = member_name(point.method()) + " at " + position(point);
  const bool is_end = step.role != Role::kVia && !point.api().empty();
  return html("<details><summary><small>{}{}</small><code>{}</code></summary>{}</details>",
              is_end ? html("<b>{}</b> in ", member_name(point.api())) : Html(),
              place + around(" · ", step.text),
              highlighted(shown_line(point.code().empty() ? point.api() : point.code())), excerpts);
}

Html FindingWriter::excerpt(const pb::CodePoint& point, const std::string& origin, int reach) {
  Html lines;
  if (const pb::MethodCode* code = method(origin, point.method())) {
    const auto cited = std::ranges::find_if(
        code->lines(), [&](const pb::CodeLine& line) { return holds(line, point.offset()); });
    const int size = cited == code->lines().end() ? 0 : code->lines_size();
    const auto at = static_cast<int>(cited - code->lines().begin());
    const auto more = [](int left) {
      if (left <= 0) return Html();
      return html(R"(<li class="comment"><span></span><span>… {}</span></li>)",
                  count(left, "line"));
    };
    const int from = std::max(at - reach, 0);
    const int to = std::min(at + reach + 1, size);
    for (int i = from; i < to; ++i) {
      lines += code_line(code->lines(i), shown_line(code->lines(i).text()), i == at);
    }
    if (size > 0 && reach == kReach) lines = html("{}{}{}", more(from), lines, more(size - to));
  }
  if (lines.empty()) {
    pb::CodeLine line;
    line.set_offset(point.offset());
    line.set_address(point.address());
    lines = code_line(line, shown_line(point.code().empty() ? point.api() : point.code()), true);
  }
  return html(R"(<ol class="code">{}</ol><div class="where soft">{}</div>)", lines,
              links_.to_page(CodePaths{sha256_, origin}.to(point),
                             html("<code>{}</code>", shorten(point.method(), kMaxLineBytes))));
}

const pb::MethodCode* FindingWriter::method(const std::string& origin, const std::string& name) {
  auto known = methods_.find({origin, name});
  if (known == methods_.end()) {
    if (!fetch_ || !problem_.empty() || methods_.size() == kMaxMethods) return nullptr;
    known = methods_.try_emplace({origin, name}).first;
    if (Result<pb::MethodCode> code = fetch_(sha256_, origin, name)) {
      known->second = *std::move(code);
    } else if (methods_.size() == 1) {
      // It may have taken a time-out to find that out.
      problem_ = code.error().message;
    }
  }
  return known->second ? &*known->second : nullptr;
}

}  // namespace tripod::render
