// RFC 4180: a row for each sample.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "proto/batch.pb.h"
#include "render/document.h"
#include "render/facts.h"

namespace tripod::render {
namespace {

// A spreadsheet holds 32,767 characters in a cell.
constexpr std::size_t kMaxCellBytes = 30'000;

bool starts_formula(std::string_view text) {
  // Some spreadsheets read the full-width signs as the plain ones.
  constexpr auto kSigns =
      std::to_array<std::string_view>({"=", "+", "-", "@", "＝", "＋", "－", "＠"});
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return text.starts_with(sign); });
}

// Where the list separator is a semicolon, a spreadsheet starts a new cell at each one, inside our
// quotes too. So a formula is put behind an apostrophe there as well.
std::string cell(std::string_view raw) {
  const std::string text = shorten(printable(defang_urls(raw)), kMaxCellBytes);
  std::string out = "\"";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool begins = at == 0 || text[at - 1] == ';';
    if (begins && starts_formula(std::string_view(text).substr(at))) out += '\'';
    out.append(text[at] == '"' ? 2 : 1, text[at]);
  }
  return out + '"';
}

std::string label(pb::Verdict::Label value) {
  return value == pb::Verdict::no_label ? "" : pb::Verdict::Label_Name(value);
}

template <class Items, class Text>
std::string listed(const Items& items, const Text& text_of) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.emplace_back(std::invoke(text_of, item));
  return join(texts, "; ");
}

// The columns, with their values.
Facts columns(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  const pb::Usage& usage = report.usage();
  const pb::Sighting& seen =
      report.sightings().empty() ? pb::Sighting::default_instance() : *report.sightings().rbegin();
  const bool ruled = report.case_record().has_verdict();
  return {
      {"sha256", report.sample().sha256()},
      {"name", seen.name()},
      {"verdict", label(verdict.label())},
      {"category", verdict.category()},
      {"reason", verdict.reason()},
      {"decided_by", ruled ? "analyst" : "tripod"},
      {"package", report.app().package()},
      {"app_label", report.app().label()},
      {"version_name", report.app().version_name()},
      {"score", std::to_string(verdict.score())},
      {"rules_label", label(verdict.rules_label())},
      {"policy_label", label(verdict.policy_label())},
      {"model_label", label(verdict.model_label())},
      {"analysis", pb::Report::Analysis_Name(report.analysis())},
      {"findings", listed(report.findings(),
                          [](const pb::Finding& finding) {
                            return finding.severity() > pb::Finding::info ? finding.title() : "";
                          })},
      {"techniques", listed(attributed_techniques(report),
                            [](const Attributed& entry) { return entry.technique->id(); })},
      {"indicators", listed(report.indicators(),
                            [&](const pb::Indicator& found) {
                              return finding_that_uses(report, found) ? defang(found.value()) : "";
                            })},
      {"not_read",
       listed(report.coverage().gaps(),
              [](const pb::Gap& gap) { return gap.main_logic() ? describe(gap) : ""; })},
      {"signers", listed(report.signers(),
                         [](const pb::Signer& signer) {
                           return (signer.verified() ? "" : "claimed:") + signer.sha256();
                         })},
      {"tags", join(report.case_record().tags(), "; ")},
      {"open_tasks", listed(report.case_record().tasks(),
                            [](const auto& task) { return task.done() ? "" : task.text(); })},
      {"size", std::to_string(report.sample().size())},
      {"sha1", report.sample().sha1()},
      {"md5", report.sample().md5()},
      {"batch", seen.batch()},
      {"time", report.time()},
      {"tokens", std::to_string(std::uint64_t{usage.prompt_tokens()} + usage.completion_tokens())},
      {"cost", usage.has_cost() ? std::to_string(usage.cost()) : ""},
      {"error", ""},
  };
}

std::string row(const Facts& facts) {
  std::vector<std::string> cells;
  cells.reserve(facts.size());
  for (const Fact& fact : facts) cells.push_back(cell(fact.value));
  return join(cells, ",") + "\r\n";
}

class Csv : public Document {
 public:
  explicit Csv(const pb::Digest* digest) : digest_(digest) {}

  std::string add(const pb::Report& report) override { return header() + row(columns(report)); }

  // A batch's files that have no report are rows too, or a reader would never miss them.
  std::string finish() override {
    std::string out = header();
    if (digest_ == nullptr) return out;
    Facts facts(columns({}).size());
    for (const pb::Digest::Failures& failures : digest_->failures()) {
      for (const pb::Digest::Failures::File& file : failures.files()) {
        facts[0].value = file.sha256();
        facts[1].value = file.name();
        facts.back().value = failures.cause();
        out += row(facts);
      }
    }
    return out;
  }

 private:
  std::string header() {
    if (std::exchange(started_, true)) return "";
    std::vector<std::string> names;
    for (const Fact& fact : columns({})) names.push_back(fact.name);
    return join(names, ",") + "\r\n";
  }

  const pb::Digest* digest_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Document> make_csv(const Sources& sources) {
  return std::make_unique<Csv>(sources.digest);
}

}  // namespace tripod::render
