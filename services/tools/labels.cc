#include "tools/labels.h"

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/file.h"
#include "base/lower_case.h"
#include "base/split.h"
#include "base/text.h"
#include "proto/tools.pb.h"
#include "rules/vocabulary.h"

namespace tripod::tools {
namespace {

using Cells = std::map<std::string, std::string_view>;  // By column.

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> items(std::string_view list, char separator = ',') {
  std::vector<std::string_view> found;
  for (const std::string_view item : split(list, separator)) {
    if (!trimmed(item).empty()) found.push_back(trimmed(item));
  }
  return found;
}

// Ours for a word that differs only in case. Any other is kept, and no report will match it.
std::string canonical(std::string_view word, const auto& known) {
  const auto found = std::ranges::find(known, lower_case(word), lower_case);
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
  if (alert != "yes" && alert != "no") return fail("'alert' must be yes or no, not '{}'", alert);
  label.malware = alert == "yes";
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

Result<std::vector<Label>> read_tsv(std::string_view text) {
  std::vector<std::string> columns;
  std::vector<Label> labels;
  for (int number = 0; const std::string_view line : split(text, '\n')) {
    ++number;
    if (trimmed(line).empty() || line.starts_with('#')) continue;
    const std::vector<std::string_view> values = split(line, '\t');
    if (columns.empty()) {
      for (const std::string_view name : values) columns.push_back(lower_case(trimmed(name)));
      std::ranges::replace(columns, std::string("behaviors"), std::string("behaviours"));
      if (std::ranges::count(columns, "alert") > 0) continue;
      return fail(
          "line {}: the header needs the tab-separated columns 'alert', and 'file' or 'sha256'",
          number);
    }
    Cells cells;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      cells[columns[i]] = i < values.size() ? trimmed(values[i]) : "";
    }
    Result<Label> label = read_row(std::move(cells));
    if (!label) return fail("line {}: {}", number, label.error().message);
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

}  // namespace

Result<std::vector<Label>> read_labels(const std::filesystem::path& path) {
  const std::string content = TRIPOD_TRY(read_file(path));
  std::string_view text = content;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  const bool is_json = trimmed(text).starts_with('{') || trimmed(text).starts_with('[');
  auto labels = is_json ? read_maleval(text) : read_tsv(text);
  if (!labels) return fail("{}: {}", path.native(), labels.error().message);
  if (labels->empty()) return fail("{} holds no labels", path.native());
  for (Label& label : *labels) label.folder = path.parent_path();
  return labels;
}

}  // namespace tripod::tools
