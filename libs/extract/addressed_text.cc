#include "extract/addressed_text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/split.h"

namespace tripod::extract {
namespace {

constexpr std::uint64_t kMaxSearchedBytes = 8 << 20;
// Small files of no known type may be text in UTF-16, or an app bundle's XML.
constexpr std::uint64_t kMaxUntypedBytes = 16 << 10;
// The parts of a pattern must stand this close, or any long document would hold them all.
constexpr std::size_t kPassageBytes = 1024;

bool may_hold_text(const pb::FileEntry& file) {
  // Layouts and drawings are hundreds of files, whose words are in the resource table.
  if (file.type() == "xml" && file.name().starts_with("res/") &&
      !file.name().starts_with("res/raw"))
    return false;
  constexpr std::array kTypes = {"text", "json", "html", "xml", "script", "resources"};
  return std::ranges::count(kTypes, file.type()) > 0 || file.name().ends_with("resources.pb") ||
         (file.type() == "data" && file.size() <= kMaxUntypedBytes);
}

// UTF-16 as one byte a character, which is all that ASCII words need.
std::string narrowed(std::string_view wide) {
  const std::size_t low = wide.starts_with("\xfe\xff") ? 1 : 0;
  std::string text(wide.size() / 2, '\0');
  for (std::size_t i = 0; i < text.size(); ++i)
    text[i] = wide[2 * i + 1 - low] == 0 ? wide[2 * i + low] : '?';
  return text;
}

// The first match within one passage. A zero ends a string of a pool, and so a passage.
std::string find_passage(std::string_view text, const RE2& pattern) {
  if (!RE2::PartialMatch({text.data(), text.size()}, pattern)) return {};
  while (!text.empty()) {
    const auto [run, rest] = split_once(text, {"\0", 1});
    for (std::size_t at = 0; at < run.size(); at += kPassageBytes / 2) {
      const std::string_view passage = run.substr(at, kPassageBytes);
      re2::StringPiece found;
      if (pattern.Match({passage.data(), passage.size()}, 0, passage.size(), RE2::UNANCHORED,
                        &found, 1))
        return {found.data(), found.size()};
    }
    text = rest;
  }
  return {};
}

}  // namespace

void note_addressed_text(LoadedApp& app) {
  const auto& capabilities = app.catalogue().capabilities();
  const auto& patterns =
      std::ranges::find(capabilities, "text.for_ai", &pb::Capability::id)->patterns();
  std::vector<const pb::FileEntry*> files;
  for (const pb::FileEntry& file : app.files()) {
    if (may_hold_text(file)) files.push_back(&file);
  }
  if (patterns.empty() || files.empty()) return;
  RE2::Options options(RE2::Quiet);
  options.set_encoding(RE2::Options::EncodingLatin1);
  const RE2 pattern(fmt::format("(?:{})", fmt::join(patterns, ")|(?:")), options);

  std::ranges::stable_sort(files, {}, &pb::FileEntry::size);
  std::uint64_t left = kMaxSearchedBytes;
  for (const pb::FileEntry* file : files) {
    if (file->size() > left) {
      app.notes().gap("limit", file->name(),
                      "it and larger files were not searched for text that addresses an AI");
      return;
    }
    const Result<Buffer> content = app.package().read(file->name());
    left -= std::clamp<std::uint64_t>(content ? content->size() : 0, file->size(), left);
    if (!content) continue;
    const std::string_view raw = as_text(content->bytes());
    std::string found = find_passage(raw, pattern);
    if (found.empty() && raw.find('\0') != std::string_view::npos)
      found = find_passage(narrowed(raw), pattern);
    if (!found.empty()) app.notes().quirk("file/addresses-ai", file->name(), found);
  }
}

}  // namespace tripod::extract
