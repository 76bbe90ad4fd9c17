#include "audit/finder.h"

#include <algorithm>
#include <cstring>

#include "agents/origins.h"
#include "base/class_names.h"
#include "base/lower_case.h"
#include "rules/citation.h"
#include "rules/facts.h"
#include "verdict/own_package.h"

namespace tripod::audit {
namespace {

constexpr std::uint64_t kMaxLoadedBytes = 256 << 20;
constexpr std::size_t kMaxLoadedFiles = 20'000;

bool in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-'; }

// Both are in lower case. A character takes `width` bytes.
bool holds(std::string_view text, std::string_view part, bool is_word, std::size_t width = 1) {
  for (std::size_t from = 0; from < text.size();) {
    const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
    if (found == nullptr) break;
    const auto at = static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
    const std::size_t end = at + part.size();
    // In a table of strings, what stands before one is its length.
    const bool starts = at < 2 * width || !in_name(text[at - width]) ||
                        text[at - 2 * width] < ' ' || text[at - 2 * width] == text[at - width];
    if (!is_word || (starts && (end == text.size() || !in_name(text[end])))) return true;
    from = at + 1;
  }
  return false;
}

// As UTF-16 has it, if it is ASCII.
std::string widened(std::string_view text) {
  std::string wide;
  for (const char c : text) wide.append({c, '\0'});
  return wide;
}

}  // namespace

pb::Evidence evidence_of(const pb::CodePoint& point, const std::string& origin) {
  pb::Evidence evidence = rules::cite(point, {}, nullptr);
  evidence.set_origin(origin);
  return evidence;
}

Finder::Finder(const pb::Bundle& bundle, const verdict::Ask& ask)
    : bundle_(bundle), ask_(ask), own_prefix_(verdict::own_package(bundle.app())) {
  if (own_prefix_.empty()) return;
  own_prefix_ = descriptor_of(own_prefix_);
  own_prefix_.back() = '/';
}

Result<const Finder::Found*> Finder::first(pb::Query::Kind kind, const std::string& subject) {
  const std::pair<int, std::string> key(kind, subject);
  if (!answers_.contains(key)) {
    std::optional<Found> found;
    for (const pb::Bundle* part : rules::with_children(bundle_)) {
      pb::Answer answer = TRIPOD_TRY(ask_(agents::query_of(kind, subject, part->origin())));
      if (!answer.error().empty()) continue;
      const bool is_empty = answer.ByteSizeLong() == 0;
      const auto own_first = [this](auto& items) {
        std::stable_partition(items.pointer_begin(), items.pointer_end(),
                              [this](const auto* item) { return is_own(item->method()); });
      };
      own_first(*answer.mutable_methods());
      own_first(*answer.mutable_points());
      if (!found || !is_empty) found = {part->origin(), std::move(answer)};
      if (!is_empty) break;
    }
    answers_[key] = std::move(found);
  }
  return answers_[key] ? &*answers_[key] : nullptr;
}

Result<std::optional<Finder::Place>> Finder::find_text(const std::string& text, bool is_word) {
  const std::string wanted = lower_case(text);
  if (const Found* found = TRIPOD_TRY(first(pb::Query::search, text))) {
    for (const pb::StringInfo& string : found->answer.strings()) {
      const std::string value = lower_case(string.value());
      // A long string comes cut, perhaps before the part that matched.
      if (string.uses().empty() || (is_word && !holds(value, wanted, true))) continue;
      return Place{"in " + string.uses(0).method(), evidence_of(string.uses(0), found->origin)};
    }
  }
  return find_bytes(text, is_word);
}

Result<std::optional<Finder::Place>> Finder::find_bytes(const std::string& text, bool is_word) {
  TRIPOD_TRY(load_files());
  const std::string narrow = lower_case(text);
  const std::string wide = widened(narrow);
  for (const File& file : *files_) {
    if (holds(file.content, narrow, is_word) || holds(file.content, wide, is_word, 2)) {
      return Place{"in the bytes of " + file.name, {}};
    }
  }
  return std::nullopt;
}

Result<std::optional<std::string>> Finder::find_file(const std::string& name) {
  TRIPOD_TRY(load_files());
  const auto found = std::ranges::find_if(*files_, [&name](const File& file) {
    return file.name == name || file.name.ends_with('/' + name);
  });
  return found == files_->end() ? std::nullopt : std::optional(found->name);
}

Result<> Finder::load_files() {
  if (files_) return {};
  files_.emplace();
  for (const pb::Bundle* part : rules::with_children(bundle_)) {
    pb::Query query = agents::query_of(pb::Query::files, {}, part->origin());
    do {
      const pb::Answer page = TRIPOD_TRY(ask_(query));
      for (const pb::FileEntry& entry : page.files()) TRIPOD_TRY(load_file(part->origin(), entry));
      query.set_start(page.next());
    } while (query.start() != 0);
  }
  return {};
}

Result<> Finder::load_file(const std::string& origin, const pb::FileEntry& entry) {
  File& file = files_->emplace_back(origin.empty() ? entry.name() : origin + "!/" + entry.name());
  if (entry.type() == "image" || entry.type() == "zip") return {};
  if (loaded_bytes_ + entry.size() > kMaxLoadedBytes || files_->size() > kMaxLoadedFiles) {
    has_all_files_ = false;
    return {};
  }
  pb::Query query = agents::query_of(pb::Query::file, entry.name(), origin);
  do {
    const pb::Answer page = TRIPOD_TRY(ask_(query));
    file.content += lower_case(page.content());
    loaded_bytes_ += page.content().size();
    query.set_start(page.next());
  } while (query.start() != 0 && loaded_bytes_ <= kMaxLoadedBytes);
  return {};
}

std::string Finder::blind_spot() const {
  for (const pb::Bundle* part : rules::with_children(bundle_)) {
    const auto gap = std::ranges::find_if(part->gaps(), &pb::Gap::main_logic);
    if (gap != part->gaps().end()) return fmt::format("its main logic is unread ({})", gap->kind());
  }
  return has_all_files_ ? "" : "it is too large for all its files to be searched";
}

}  // namespace tripod::audit
