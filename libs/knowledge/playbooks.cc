#include "knowledge/playbooks.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "base/typed_text.h"
#include "base/utf8.h"
#include "knowledge/field.h"

namespace tripod::embedded {
std::string_view accessibility_playbook();
std::string_view droppers_playbook();
std::string_view messages_playbook();
std::string_view remote_control_playbook();
std::string_view surveillance_playbook();
// Of frameworks.
std::string_view capacitor_playbook();
std::string_view cocos_playbook();
std::string_view cordova_playbook();
std::string_view dotnet_playbook();
std::string_view flutter_playbook();
std::string_view react_native_playbook();
std::string_view unity_playbook();
}  // namespace tripod::embedded

namespace tripod::knowledge {
namespace {

namespace fs = std::filesystem;
using Source = Passage::Source;

constexpr std::size_t kMaxPlaybookBytes = std::size_t{1} << 20;
constexpr std::size_t kMaxPassageBytes = 1000;
constexpr std::size_t kMaxHeadingBytes = 120;
constexpr float kHeadingWeight = 2;
constexpr float kLengthPenalty = 0.5F;
constexpr int kFewestSharedTerms = 2;

// Calls take(headings, body) for each passage of Markdown or plain text.
void split(std::string_view text, const auto& take) {
  std::string title;
  std::string heading;
  std::string body;
  const auto flush = [&] {
    if (!body.empty()) take(title + heading, std::exchange(body, {}));
  };
  bool in_code = false;
  for (const auto range : text | std::views::split('\n')) {
    std::string_view line(range.begin(), range.end());
    if (line.starts_with("```")) in_code = !in_code;
    const std::size_t level = line.find_first_not_of('#');
    if (!in_code && level > 0 && level < line.size() && line[level] == ' ') {
      flush();
      heading.clear();
      (level == 1 ? title : heading) = shorten(line.substr(level + 1), kMaxHeadingBytes) + ". ";
      continue;
    }
    while (line.find_first_not_of(" \t") != std::string_view::npos) {
      // A long line is cut at a space, or failing that at a character.
      std::size_t size =
          line.size() <= kMaxPassageBytes ? line.size() : line.rfind(' ', kMaxPassageBytes);
      if (size == 0 || size == std::string_view::npos) {
        for (size = kMaxPassageBytes; is_continuation(line[size]);) --size;
      }
      if (body.size() + size > kMaxPassageBytes) flush();
      body.append(line.substr(0, size)) += '\n';
      line.remove_prefix(size);
    }
  }
  flush();
}

// Every lead's title starts with "Code that".
std::set<std::string> telling_terms(std::string_view text) {
  const std::vector<std::string> all = terms_of(text);
  std::set<std::string> terms(all.begin(), all.end());
  terms.erase(terms_of("code").front());
  return terms;
}

}  // namespace

Result<std::string> read_playbook(const fs::path& file) {
  const std::string name = printable(file.native());
  std::error_code error;
  if (const auto size = fs::file_size(file, error); !error && size > kMaxPlaybookBytes) {
    return fail("{} is larger than {} MiB; split it", name, kMaxPlaybookBytes >> 20);
  }
  const Result<std::string> saved = without_byte_order_mark(TRIPOD_TRY(read_file(file)));
  if (!saved || saved->find('\0') != std::string::npos) {
    return fail("{} is not text; save it as Markdown or plain text, in UTF-8", name);
  }
  std::string text;
  for (const std::string_view line : lines_of(*saved)) text += to_utf8(line) + '\n';
  // Pasted text has no-break spaces, which would hide a heading and join words.
  RE2::GlobalReplace(&text, "\u00a0", " ");
  RE2::GlobalReplace(&text, " +\n", "\n");
  bool has_passage = false;
  split(text, [&has_passage](const auto&, const auto&) { has_passage = true; });
  if (!has_passage) return fail("{} holds no text", name);
  return text;
}

bool is_playbook(const fs::path& file) {
  return (file.extension() == ".md" || file.extension() == ".txt") &&
         !file.filename().native().starts_with('.');
}

Result<std::vector<fs::path>> playbooks_in(const fs::path& folder) try {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) return files;
  for (fs::recursive_directory_iterator at(folder); const fs::directory_entry& entry : at) {
    if (entry.path().filename().native().starts_with('.')) at.disable_recursion_pending();
    if (is_playbook(entry.path()) && entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  return fail("cannot read {}: {}", printable(folder.native()), error.code().message());
}

Result<Playbooks> Playbooks::load(const fs::path& overrides, const fs::path& data_dir) {
  std::map<std::string, std::pair<Source, std::string>> texts;
  texts["accessibility"].second = embedded::accessibility_playbook();
  texts["droppers"].second = embedded::droppers_playbook();
  texts["messages"].second = embedded::messages_playbook();
  texts["remote_control"].second = embedded::remote_control_playbook();
  texts["surveillance"].second = embedded::surveillance_playbook();
  texts["capacitor"].second = embedded::capacitor_playbook();
  texts["cocos"].second = embedded::cocos_playbook();
  texts["cordova"].second = embedded::cordova_playbook();
  texts["dotnet"].second = embedded::dotnet_playbook();
  texts["flutter"].second = embedded::flutter_playbook();
  texts["react_native"].second = embedded::react_native_playbook();
  texts["unity"].second = embedded::unity_playbook();
  const auto read_folder = [&texts](const fs::path& folder, Source source) -> Result<> {
    for (const fs::path& file : TRIPOD_TRY(playbooks_in(folder))) {
      texts[to_utf8(file.stem().native())] = {source, TRIPOD_TRY(read_playbook(file))};
    }
    return {};
  };
  if (!overrides.empty()) TRIPOD_TRY(read_folder(overrides / "playbooks", Source::kOverrides));
  if (!data_dir.empty()) TRIPOD_TRY(read_folder(playbooks_path(data_dir), Source::kAdded));

  Playbooks playbooks;
  for (const auto& text : texts) {
    split(text.second.second, [&](const std::string& heading, const std::string& body) {
      playbooks.passages_.push_back({text.first, text.second.first, heading + body, heading});
    });
  }
  Field field(playbooks.passages_.size(), kLengthPenalty);
  for (std::size_t row = 0; row < playbooks.passages_.size(); ++row) {
    field.add(row, playbooks.passages_[row].text, 1);
    field.add(row, playbooks.passages_[row].headings, kHeadingWeight);
  }
  field.weigh([&playbooks](const std::string& term, std::size_t row, float weight) {
    playbooks.weights_[term][row] = weight;
  });
  return playbooks;
}

std::vector<const Passage*> Playbooks::search(std::string_view query, std::string_view gist) const {
  const std::set<std::string> main_terms = telling_terms(gist);
  const auto names_gist = [&main_terms](const Passage& passage) {
    return std::ranges::count_if(telling_terms(passage.headings), [&](const std::string& term) {
             return main_terms.contains(term);
           }) >= kFewestSharedTerms;
  };
  std::vector<float> scores(passages_.size());
  std::vector<int> shared(passages_.size());
  for (const std::string& term : telling_terms(query)) {
    const auto holders = weights_.find(term);
    if (holders == weights_.end()) continue;
    for (const auto& [row, weight] : holders->second) {
      scores[row] += weight;
      ++shared[row];
    }
  }
  std::vector<const Passage*> found;
  for (const bool built_in : {false, true}) {
    std::optional<std::size_t> best;
    for (std::size_t row = 0; row < passages_.size(); ++row) {
      const bool fits = (passages_[row].source == Source::kBuiltIn) == built_in &&
                        shared[row] >= kFewestSharedTerms &&
                        (!built_in || names_gist(passages_[row]));
      if (fits && (!best || scores[row] > scores[*best])) best = row;
    }
    if (best) found.push_back(&passages_[*best]);
  }
  return found;
}

}  // namespace tripod::knowledge
