#include "render/widgets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/split.h"
#include "render/document.h"
#include "render/paths.h"

namespace tripod::render {
namespace {

using Kind = Cell::Kind;

constexpr auto kTactics = std::to_array<std::string_view>(
    {"initial-access", "execution", "persistence", "privilege-escalation", "defense-evasion",
     "credential-access", "discovery", "lateral-movement", "collection", "command-and-control",
     "exfiltration", "impact"});

// Lengths are attributes of SVG, since the security policy allows no style attribute.
std::string percent(double share) { return fmt::format("{:.2f}%", 100 * share); }

Html content(const Cell& cell, const Links& links) {
  Html out;
  switch (cell.kind) {
    case Kind::kBadge:
      return badge_html(cell.text, cell.tone);
    case Kind::kBar:
      return html(
          R"(<span>{}</span><svg aria-hidden="true"><rect class="{}" rx="4" height="100%" width="{}"/></svg>)",
          cell.text, cell.tone, percent(std::max(cell.share, 0.02)));
    case Kind::kSamples:
      for (const std::string& hash : cell.samples) {
        out += html("{} ", links.to_sample(hash, html("<code>{}</code>", short_hash(hash))));
      }
      return out;
    case Kind::kProse:
      for (const std::string_view line : split(cell.text, '\n')) out += html("{}<br>", line);
      return out;
    default:
      out = cell.kind == Kind::kCode ? unless_empty("<code>{}</code>", cell.text)
                                     : unless_empty("<bdi>{}</bdi>", cell.text);
      return cell.samples.empty() ? links.to_page(cell.link, out)
                                  : links.to_sample(cell.samples[0], out);
  }
}

const char* class_of(const Cell& cell) {
  if (cell.kind == Kind::kNumber) return "number";
  if (cell.kind == Kind::kBar) return "bar";
  if (cell.kind == Kind::kSamples) return "sample";
  return cell.kind == Kind::kWord || cell.kind == Kind::kBadge ? "word" : "words";
}

std::string tactic_name(std::string_view tactic) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(tactic, '-')) {
    parts.push_back(part == "and" ? "and" : capitalised(std::string(part)));
  }
  return join(parts, " ");
}

Html matrix_cell(const MatrixCell& cell) {
  const Html inside = html("<code>{}</code>{}{}", cell.technique->id(), cell.technique->name(),
                           unless_empty("<small>{}</small>", cell.note));
  return html(R"(<li class="{} heat{}">{}</li>)", cell.tone, static_cast<int>(cell.heat * 2.5),
              cell.href.empty() ? html("<div>{}</div>", inside)
                                : html(R"(<a href="{}">{}</a>)", cell.href, inside));
}

Html matrix_card(const std::string& id, const std::vector<MatrixCell>& cells) {
  if (cells.empty()) return {};
  // A later ATT&CK may have more.
  std::vector<std::string_view> tactics(kTactics.begin(), kTactics.end());
  if (cells[0].technique->enterprise())
    tactics.insert(tactics.begin(), {"reconnaissance", "resource-development"});
  for (const MatrixCell& cell : cells) {
    for (const std::string& tactic : cell.technique->tactics()) {
      if (std::ranges::count(tactics, tactic) == 0) tactics.emplace_back(tactic);
    }
  }
  Html columns;
  for (const std::string_view tactic : tactics) {
    Html items;
    for (const MatrixCell& cell : cells) {
      if (std::ranges::count(cell.technique->tactics(), tactic) > 0) items += matrix_cell(cell);
    }
    columns += html(R"(<li class="{}"><h3>{}</h3>{}</li>)", items.empty() ? "idle" : "plain",
                    tactic_name(tactic), unless_empty("<ul>{}</ul>", items));
  }
  return card(id, attack_version(*cells[0].technique), "",
              html(R"(<ol class="matrix">{}</ol>)", columns));
}

}  // namespace

Html Links::to_page(const std::string& path, const Html& content) const {
  if (!served || path.empty() || content.empty()) return content;
  return html(R"(<a href="{}">{}</a>)", path, content);
}

Html Links::to_sample(const std::string& sha256, const Html& content) const {
  if (!held.contains(sha256)) return to_page(sample_path(sha256), content);
  return html(R"(<a href="#{}">{}</a>)", report_id(sha256), content);
}

std::string report_id(std::string_view sha256) {
  return "r" + percent_encoded(sha256.substr(0, 24));
}

Html badge_html(std::string_view text, std::string_view tone) {
  return html(R"(<span class="badge {}">{}</span>)", tone, text);
}

Html facts_html(const Facts& facts) {
  Html items;
  for (const auto& [name, value, is_code] : facts) {
    if (value.empty()) continue;
    items += html("<dt>{}</dt><dd>{}</dd>", name, is_code ? html("<code>{}</code>", value) : value);
  }
  return unless_empty(R"(<dl class="facts">{}</dl>)", items);
}

Html card(std::string_view id, std::string_view title, std::string_view remark, const Html& body) {
  if (body.empty()) return {};
  return html("<section class=\"card\"{}><h2>{}</h2>{}{}</section>\n",
              unless_empty(R"( id="{}")", id), title,
              unless_empty(R"(<p class="soft">{}</p>)", remark), body);
}

Html table_html(const Table& table, const Links& links) {
  if (table.rows.empty()) return {};
  Html head;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    head +=
        html(R"(<th scope="col" class="{}">{}</th>)", class_of(table.rows[0][i]), table.columns[i]);
  }
  Html body;
  for (const std::vector<Cell>& row : table.rows) {
    body += html("\n<tr>");
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Html column =
          row[i].kind == Kind::kNumber ? html(R"( data-column="{}")", table.columns[i]) : Html();
      body += html(R"(<td class="{}"{}>{}{}</td>)", class_of(row[i]), column,
                   content(row[i], links), unless_empty("<small>{}</small>", row[i].note));
    }
    body += html("</tr>");
  }
  return html(
      R"(<div class="scroll"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>{})",
      head, body, unless_empty(R"(<p class="soft">{}</p>)", table.omission()));
}

Html table_card(const Table& table, const Links& links, const std::string& prefix) {
  return card(prefix + table.id, table.title, table.remark, table_html(table, links));
}

Html downloads(const std::string& path) {
  Html links;
  for (const std::string& format : report_formats()) {
    if (format == "text") continue;
    links += html(R"(<a class="badge plain" href="{}{}format={}">{}</a>)", path,
                  path.find('?') == std::string::npos ? "?" : "&", format, format);
  }
  return html(R"(<nav class="row" aria-label="Downloads"><small>Download</small>{}</nav>)", links);
}

Html tiles(const std::vector<Amount>& amounts, const Links& links) {
  Html items;
  for (const auto& [name, value, tone, link] : amounts) {
    items += html(R"(<div class="{}"><dt>{}</dt><dd>{}</dd></div>)", value == 0 ? "plain" : tone,
                  name, links.to_page(value == 0 ? "" : link, digits(value)));
  }
  return html(R"(<dl class="tiles">{}</dl>)", items);
}

Html shares(const std::vector<Amount>& amounts, std::uint64_t whole) {
  std::uint64_t sum = 0;
  for (const Amount& amount : amounts) sum += amount.value;
  whole = std::max(whole, sum);
  Html parts;
  std::vector<std::string> spoken;
  double at = 0;
  for (const auto& [name, value, tone, link] : amounts) {
    if (value == 0) continue;
    const double share = static_cast<double>(value) / static_cast<double>(whole);
    spoken.push_back(digits(value) + " " + name);
    parts += html(R"(<rect class="{}" x="{}" width="{}" height="100%"><title>{}</title></rect>)",
                  tone, percent(at), percent(share), spoken.back());
    at += share;
  }
  if (parts.empty()) return {};
  return html(R"(<svg class="shares" role="img" aria-label="{}">{}</svg>)", join(spoken), parts);
}

Html matrix_cards(const std::string& id, const std::vector<MatrixCell>& cells) {
  std::vector<MatrixCell> mobile;
  std::vector<MatrixCell> enterprise;
  for (const MatrixCell& cell : cells)
    (cell.technique->enterprise() ? enterprise : mobile).push_back(cell);
  return html("{}{}", matrix_card(id, mobile), matrix_card(mobile.empty() ? id : "", enterprise));
}

}  // namespace tripod::render
