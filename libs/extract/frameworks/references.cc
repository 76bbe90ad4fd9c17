#include "extract/frameworks/references.h"

#include <functional>

#include "base/split.h"
#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

constexpr std::size_t kMaxMessageBytes = 4096;
constexpr std::size_t kContextBytes = 250;
constexpr std::string_view kManualWords =
    "doc docs documentation issue issues pull wiki blog spec specs drafts guide guides manual "
    "reference readme license licenses bugs bugzilla stackoverflow";
constexpr std::string_view kProgrammersWords =
    "deprecated polyfill documentation docs spec specification bug copyright import imported sdk";

bool has_word(std::string_view text, std::string_view words) {
  std::string spaced = ' ' + lower_case(text) + ' ';
  std::ranges::replace_if(spaced, std::not_fn(is_letter), ' ');
  return any_piece(words, " ", [&](std::string_view word) {
    return contains(spaced, ' ' + std::string(word) + ' ');
  });
}

// Whether a place leads away from where it starts, or to what anyone can attach to an issue.
bool is_open_to_others(std::string_view place) {
  return contains(place, "/..") || contains(lower_case(place), "%2e") || contains(place, "/files/");
}

// Its repository or its tracker, as a package's description gives them. A script may well open a
// front page, so that counts only in a sentence.
bool is_project_page(std::string_view place, bool in_sentence) {
  const auto [host, path] = split_once(place, "/");
  const auto [project, page] = split_once(split_once(path, "/").second, "/");
  const auto [kind, number] = split_once(split_once(page, "#").first, "/");
  if (!is_listed(host, "github.com gitlab.com")) return false;
  if (page.empty()) return in_sentence || project.ends_with("#readme") || project.ends_with(".git");
  return is_listed(kind, "issues pull") && (number.empty() || number == "new" || is_number(number));
}

// Such as `name` or name().
bool names_code(std::string_view text) {
  const auto [quoted, after] = split_once(split_once(text, "`").second, "`");
  return contains(text, "()") || (!after.empty() && !contains(quoted, " "));
}

}  // namespace

bool is_boilerplate(const Mention& mention,
                    const google::protobuf::RepeatedPtrField<std::string>& known) {
  if (!mention.host) return false;
  const std::string& host = mention.host->name;
  const std::string_view place = split_once(mention.value, "://").second;
  return std::ranges::any_of(known, [&](const std::string& start) {
    if (contains(start, "/")) return place.starts_with(start) && !is_open_to_others(place);
    return host == start || (host.ends_with(start) && host[host.size() - start.size() - 1] == '.');
  });
}

bool is_reference(const Mention& mention, std::string_view text) {
  if (mention.type != "url" || mention.host->kind != Host::Kind::kDomain || mention.host->port != 0)
    return false;
  const std::string_view place = split_once(mention.value, "://").second;
  // Longer text is a licence or a manual, if the words just before the URL refer to it.
  if (text.size() > kMaxMessageBytes) return mention.condition == Mention::Condition::kSent;
  const auto [before, after] = split_once(text, mention.value);
  const bool in_sentence =
      before.ends_with(' ') || before.ends_with('\n') || before.ends_with(" (");
  const std::string_view anchor = split_once(place, "#").second;
  const bool has_anchor = !anchor.empty() && is_letter(anchor[0]);
  const bool is_manual = has_word(place.substr(0, kContextBytes), kManualWords);
  // An anchor is never sent to a server, and only moves a reader down the page.
  if (is_project_page(place, in_sentence) || (is_manual && has_anchor)) return true;
  const auto is_for_programmers = [](std::string_view context) {
    return has_word(context, kProgrammersWords) || names_code(context);
  };
  return in_sentence && (is_manual || has_anchor ||
                         is_for_programmers(before.substr(
                             before.size() - std::min(before.size(), kContextBytes))) ||
                         is_for_programmers(after.substr(0, kContextBytes)));
}

}  // namespace tripod::extract
