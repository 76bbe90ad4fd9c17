#include "tools/labels.h"

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/file.h"
#include "base/lower_case.h"
#include "base/split.h"
#include "base/text.h"
#include "base/trim.h"
#include "base/typed_text.h"
#include "client/output.h"
#include "proto/tools.pb.h"
#include "rules/vocabulary.h"
#include "tools/sheet.h"

namespace tripod::tools {
namespace {

using Cells = std::map<std::string, std::string_view>;  // By column.

std::vector<std::string_view> items(std::string_view list, char separator = ',') {
  std::vector<std::string_view> found;
  for (const std::string_view item : split(list, separator)) {
    if (!trim(item).empty()) found.push_back(trim(item));
  }
  return found;
}

std::string letters_of(std::string_view word) {
  std::string letters = lower_case(word);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  return letters;
}

// Ours for a word that has the same letters. Any other is kept, and no report will match it.
std::string canonical(std::string_view word, const auto& known) {
  const auto found = std::ranges::find(known, letters_of(word), letters_of);
  return std::string(found != known.end() ? *found : word);
}

Result<Names> technique_ids(std::string_view list, char separator) {
  Names ids;
  for (const std::string_view id : items(list, separator)) {
    if (!RE2::FullMatch(std::string(id), R"(T\d{4}(\.\d{3})?)")) {
      return fail("'{}' is not a technique's id", id);
    }
    ids.emplace(id);
  }
  return ids;
}

Result<Label> read_row(Cells cells) {
  Label label;
  label.file = cells["file"];
  label.sha256 = lower_case(cells["sha256"]);
  if (label.file.empty() && label.sha256.empty()) return fail("there is no file or sha256");
  if (!label.sha256.empty() &&
      (label.sha256.size() != 64 ||
       label.sha256.find_first_not_of("0123456789abcdef") != std::string::npos)) {
    return fail("'{}' is not a SHA-256", label.sha256);
  }
  const std::string alert = lower_case(cells["alert"]);
  label.malware = alert == "yes" || alert == "true" || alert == "1";
  if (!label.malware && alert != "no" && alert != "false" && alert != "0") {
    return fail("'alert' must be yes or no, not '{}'", alert);
  }
  if (label.malware) label.category = canonical(cells["category"], rules::kCategories);
  for (const std::string_view name : items(cells["behaviours"])) {
    label.behaviours.insert(canonical(name, rules::kBehaviours));
  }
  label.cluster = cells["cluster"];
  label.has_techniques = cells.contains("techniques");
  for (const std::string_view choices : items(cells["techniques"])) {
    label.techniques.push_back(TRIPOD_TRY(technique_ids(choices, '|')));
  }
  label.also_allowed = TRIPOD_TRY(technique_ids(cells["also_allowed"], ','));
  // Malware with none listed is unlabelled, and not known to use none.
  if (label.malware && label.techniques.empty()) label.has_techniques = false;
  return label;
}

Result<std::vector<Label>> read_table(std::string_view text) {
  const std::vector<SheetRow> rows = TRIPOD_TRY(read_sheet(text, "alert"));
  if (rows.empty())
    return fail("it needs a header with the columns 'alert', and 'file' or 'sha256'");
  std::vector<std::string> columns;
  for (const std::string& typed : rows.front().cells) {
    std::string name = lower_case(typed);
    std::ranges::replace(name, ' ', '_');
    if (name == "behaviors") name = "behaviours";
    if (!name.empty() && std::ranges::count(columns, name) > 0) {
      return fail("line {}: two columns are named '{}'; remove one", rows.front().line, name);
    }
    columns.push_back(std::move(name));
  }
  std::vector<Label> labels;
  for (const auto& [line, values] : std::span(rows).subspan(1)) {
    if (values == rows.front().cells) continue;  // Files that were joined repeat their header.
    if (values.size() > columns.size()) {
      return fail("line {}: it has more cells than the header; put a list in quotation marks",
                  line);
    }
    Cells cells;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      cells[columns[i]] = i < values.size() ? std::string_view(values[i]) : "";
    }
    Result<Label> label = read_row(std::move(cells));
    if (!label) return fail("line {}: {}", line, label.error().message);
    labels.push_back(*std::move(label));
  }
  return labels;
}

Result<std::vector<Label>> read_maleval(std::string_view text) {
  pb::MalEvalLabels parsed;
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  const auto status =
      JsonStringToMessage(fmt::format(R"({{"samples":{}}})", text), &parsed, options);
  if (!status.ok()) {
    return fail("it is not in MalEval's form, an object of labels by hash: {}",
                shorten(to_utf8(split_once(std::string(status.message()), "\n").first), 200));
  }
  std::vector<Label> labels;
  for (const auto& [hash, value] :
       std::map<std::string, pb::MalEvalLabel>(parsed.samples().begin(), parsed.samples().end())) {
    if (value.type().empty()) return fail("{}: there is no 'type'", hash);
    const bool benign = lower_case(value.type()) == "benign";
    const std::string behaviours = fmt::to_string(fmt::join(value.behavior(), ","));
    const std::string techniques = fmt::to_string(fmt::join(value.techniques(), ","));
    Cells cells{{"sha256", hash},
                {"alert", benign ? "no" : "yes"},
                {"category", value.type()},
                {"behaviours", behaviours}};
    if (!benign) cells["cluster"] = value.family();
    if (!techniques.empty()) cells["techniques"] = techniques;
    Result<Label> label = read_row(std::move(cells));
    if (!label) return fail("{}: {}", hash, label.error().message);
    labels.push_back(*std::move(label));
  }
  return labels;
}

// Such a name lowers a score, and may be only a slip.
void note_strange_names(const std::filesystem::path& path, const std::vector<Label>& labels) {
  Names strange;
  for (const Label& label : labels) {
    if (!label.category.empty() && std::ranges::count(rules::kCategories, label.category) == 0) {
      strange.insert(label.category);
    }
    for (const std::string& name : label.behaviours) {
      if (std::ranges::count(rules::kBehaviours, name) == 0) strange.insert(name);
    }
  }
  if (strange.empty()) return;
  client::Output::note(
      fmt::format("{}: no report can match '{}'; the names are {}, and {}", path.native(),
                  shorten(to_utf8(fmt::to_string(fmt::join(strange, "', '"))), 400),
                  fmt::join(rules::kCategories, ", "), fmt::join(rules::kBehaviours, ", ")));
}

}  // namespace

Result<std::vector<Label>> read_labels(const std::filesystem::path& path) {
  auto labels = without_byte_order_mark(TRIPOD_TRY(read_file(path))).and_then([](const auto& text) {
    const bool is_json = trim(text).starts_with('{') || trim(text).starts_with('[');
    return is_json ? read_maleval(text) : read_table(text);
  });
  if (!labels) return fail("{}: {}", path.native(), labels.error().message);
  if (labels->empty()) return fail("{} holds no labels", path.native());
  note_strange_names(path, *labels);
  for (Label& label : *labels) label.folder = path.parent_path();
  return labels;
}

}  // namespace tripod::tools
