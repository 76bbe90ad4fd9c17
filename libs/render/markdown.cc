// CommonMark with GitHub's tables. Nothing is escaped with backslashes, since a forge looks for
// links, mentions and formulas after it has removed those: any word that could mean something
// stands in a code span.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/ascii.h"
#include "base/split.h"
#include "base/text.h"
#include "proto/batch.pb.h"
#include "render/document.h"
#include "render/table.h"
#include "render/trail.h"

namespace tripod::render {
namespace {

constexpr int kMaxDigestRows = 200;

bool in_word(char c) { return is_alphanumeric(c) || (c & 0x80) != 0; }

bool is_ordinary(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of("(\"'"), word.size()));
  word = word.substr(0, word.find_last_not_of(")\"'.,;:?!%") + 1);
  if (word == "ATT&CK") return true;
  if (word.empty() || !in_word(word.front()) || !in_word(word.back())) return false;
  for (std::size_t i = 1; i + 1 < word.size(); ++i) {
    const char c = word[i];
    const bool in_number = (c == '.' || c == ':') && is_digit(word[i - 1]) && is_digit(word[i + 1]);
    if (!in_word(c) && !in_number && c != '-' && c != '\'' && c != ',' && c != '_') return false;
  }
  return std::ranges::count(word, '.') < 3;
}

// More backticks than any run of them in `text`, and at least `least`.
std::string fence(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char c : text) least = std::max(least, (run = c == '`' ? run + 1 : 0) + 1);
  return std::string(least, '`');
}

std::string inert(std::string_view raw) { return printable(defang_urls(raw)); }

std::string span(std::string_view text) {
  if (text.empty()) return "";
  const std::string ticks = fence(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", ticks, ticks.size() > 1 ? " " : "", text);
}

std::string code(std::string_view raw) { return span(inert(raw)); }

// The sentence's own punctuation stays outside the span.
std::string odd_words(std::string_view words) {
  std::string_view inner = words.substr(0, words.find_last_not_of(",;:.") + 1);
  if (inner.empty()) return span(words);
  const bool bracketed = inner.size() > 2 && inner.starts_with('(') && inner.ends_with(')');
  if (bracketed) inner = inner.substr(1, inner.size() - 2);
  return (bracketed ? "(" : "") + span(inner) +
         std::string(words.substr(inner.size() + (bracketed ? 1 : 0)));
}

std::string text(std::string_view raw) {
  const std::string whole = inert(raw);
  std::vector<std::string> parts;
  std::string odd;
  for (const std::string_view word : split(whole, ' ')) {
    if (word.empty()) continue;
    // "1." would start a list.
    const bool numbers =
        parts.empty() && is_digit(word[0]) && (word.ends_with('.') || word.ends_with(')'));
    if (!is_ordinary(word) || numbers) {
      odd.append(odd.empty() ? "" : " ").append(word);
      continue;
    }
    parts.push_back(odd_words(std::exchange(odd, "")));
    parts.emplace_back(word);
  }
  parts.push_back(odd_words(odd));
  return join(parts, " ");
}

std::string paragraph(std::string_view raw) { return around("", text(raw), "\n\n"); }

std::string cell(const Cell& cell) {
  std::vector<std::string> parts;
  if (cell.kind == Cell::Kind::kSamples) {
    for (const std::string& hash : cell.samples) parts.push_back(code(short_hash(hash)));
  } else if (cell.kind == Cell::Kind::kProse) {
    for (const std::string_view line : split(cell.text, '\n')) parts.push_back(text(line));
  } else {
    parts.push_back(cell.kind == Cell::Kind::kCode ? code(cell.text) : text(cell.text));
  }
  std::string out;
  for (const char c : join({join(parts, " "), text(cell.note)}, " — ")) {
    // A bar ends a cell even inside a code span, and parsers differ on \\|.
    c != '|' ? out += c : out += out.ends_with('\\') ? "\\u007c" : "\\|";
  }
  return out;
}

std::string table(const Table& table) {
  if (table.rows.empty()) return "";
  std::string out = fmt::format("## {}\n\n{}| {} |\n|", table.title, paragraph(table.remark),
                                join(table.columns, " | "));
  for (const Cell& first : table.rows[0]) {
    out += first.kind == Cell::Kind::kNumber || first.kind == Cell::Kind::kBar ? "--:|" : "---|";
  }
  for (const std::vector<Cell>& row : table.rows) {
    out += "\n|";
    for (const Cell& each : row) out += fmt::format(" {} |", cell(each));
  }
  return out + "\n\n" + paragraph(table.omission());
}

std::string list(const Facts& facts) {
  std::string out;
  for (const auto& [name, value, is_code] : facts) {
    out += around("- **" + name + ":** ", is_code ? code(value) : text(value), "\n");
  }
  return around("", out, "\n");
}

std::string trail(const Trail& trail) {
  std::string lines;
  for (const Step& step : trail.steps) {
    auto add_line = [&, name = step.name()](std::string_view line) mutable {
      lines += fmt::format("{:<9}{}\n", std::exchange(name, ""), inert(line));
    };
    if (step.points.empty()) add_line(step.text);
    for (const pb::CodePoint& point : step.points) {
      add_line(point.method() + " at " + position(point));
      if (!point.code().empty()) add_line("  " + point.code());
    }
  }
  return fmt::format("{1}:\n\n{0}text\n{2}{0}\n\n", fence(lines, 3), text(trail.heading()), lines);
}

std::string finding(const pb::Finding& finding, std::string_view mark, const Facts& facts) {
  std::string out = fmt::format("### {}{} ({}{})\n\n", mark, text(finding.title()),
                                pb::Finding::Severity_Name(finding.severity()),
                                finding.disputed() ? ", disputed" : "");
  out += paragraph(finding.summary());
  for (const Trail& each : trails_of(finding)) out += trail(each);
  return out + list(facts);
}

std::string whole_report(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  std::string out = "# " + paragraph(capitalised(headline(report)));
  out += paragraph(verdict.reason());
  out += paragraph(summary_of(report));
  Facts facts = verdict_facts(report);
  for (Fact& fact : sample_facts(report)) facts.push_back(std::move(fact));
  facts.push_back({"Permissions", permissions(report.app())});
  facts.push_back({"Capabilities", join(report.capabilities(), "; ")});
  out += list(facts) + table(case_table(report));
  if (!report.findings().empty()) out += "## Findings\n\n";
  for (int number = 1; const pb::Finding& each : report.findings()) {
    out += finding(each, fmt::format("{}. ", number++), finding_facts(each, verdict.score()));
  }
  if (!report.silenced().empty()) out += "## Silenced\n\nThey count for nothing.\n\n";
  for (const pb::Silenced& entry : report.silenced()) {
    out += finding(entry.finding(), "", allowance_facts(entry.allowance()));
  }
  out += table(techniques_table(report));
  for (const Table& each : detail_tables(report)) out += table(each);
  return out;
}

std::string whole_digest(const pb::Digest& digest) {
  std::vector<std::string> counts;
  for (const auto& [label, samples] : label_counts(digest)) {
    counts.push_back(fmt::format("**{}** {}", digits(samples), label));
  }
  std::string out = fmt::format("# Batch {}\n\n{}\n\n", text(digest.batch().name()), join(counts));
  out += list(digest_facts(digest));
  for (const Table& each : digest_tables(digest, kMaxDigestRows)) out += table(each);
  return out;
}

class Markdown : public Document {
 public:
  explicit Markdown(const pb::Digest* digest) : digest_(digest) {}

  std::string add(const pb::Report& report) override { return piece(whole_report(report)); }
  std::string finish() override { return digest_ == nullptr ? "" : piece(whole_digest(*digest_)); }
  int reports_wanted(const pb::Digest& /*digest*/) const override { return 0; }

 private:
  // Each block ends with an empty line, which the last need not.
  std::string piece(std::string blocks) {
    blocks.pop_back();
    return std::exchange(started_, true) ? "\n" + blocks : blocks;
  }

  const pb::Digest* digest_;
  bool started_ = false;
};

}  // namespace

std::string markdown_file(std::string_view title, const Facts& facts,
                          const std::vector<Table>& tables) {
  std::string out = "# " + paragraph(title) + list(facts);
  for (const Table& each : tables) out += table(each);
  out.pop_back();
  return out;
}

std::unique_ptr<Document> make_markdown(const Sources& sources) {
  return std::make_unique<Markdown>(sources.digest);
}

}  // namespace tripod::render
