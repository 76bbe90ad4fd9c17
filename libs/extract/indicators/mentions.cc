#include "extract/indicators/mentions.h"

#include <array>

#include "base/text.h"
#include "extract/indicators/wallets.h"
#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

using Condition = Mention::Condition;
using Mentions = std::vector<Mention>;
constexpr std::size_t kNowhere = std::string_view::npos;

constexpr std::size_t kMaxUrlBytes = 2048;
constexpr std::size_t kContextBytes = 120;
// Longer text with spaces in it is prose or a script, where dotted words are seldom hosts.
constexpr std::size_t kMaxListBytes = 4096;
constexpr std::size_t kLeastSecretLength = 26;

constexpr std::string_view kSchemes =
    "http https ws wss ftp ftps sftp tcp udp ssl tls mqtt mqtts amqp amqps rtmp rtmps rtsp socks "
    "socks4 socks5 ssh smtp smtps irc mysql postgresql mongodb redis";
// Where standards keep the names of XML vocabularies, features, schemas and OAuth scopes. Nobody
// else can serve from these.
constexpr std::string_view kVocabularies =
    "schemas.android.com/ www.w3.org/ w3.org/ xml.org/ xmlpull.org/ www.xmlpull.org/ ns.adobe.com/ "
    "purl.org/dc/ purl.org/rss/ schema.org/ json-schema.org/ apache.org/xml/ xml.apache.org/ "
    "java.sun.com/ www.oracle.com/xml/ schemas.xmlsoap.org/ "
    "schemas.microsoft.com/ schemas.openxmlformats.org/ schemas.google.com/ docs.oasis-open.org/ "
    "www.apple.com/dtds/ www.itunes.com/dtds/ jabber.org/protocol/ etherx.jabber.org/ "
    "www.opengis.net/ www.topografix.com/gpx/ iptc.org/std/ www.googleapis.com/auth/";
// A platform's manuals and licences.
constexpr std::string_view kManuals =
    "developer.android.com/ d.android.com/ source.android.com/ developers.google.com/ "
    "issuetracker.google.com/ kotlinlang.org/ youtrack.jetbrains.com/ docs.oracle.com/ "
    "www.apache.org/licenses/ www.gnu.org/licenses/ opensource.org/licenses/ tools.ietf.org/ "
    "www.rfc-editor.org/ creativecommons.org/licenses/";
// Words with which a sentence refers its reader to a page.
constexpr std::string_view kReferringWords =
    "see refer report bug bugs issue issues documentation docs details information "
    "instructions guide learn license licence licensed copyright deprecated";
constexpr std::string_view kWebhooks =
    "discord.com/api/webhooks/ discordapp.com/api/webhooks/ hooks.slack.com/services/";

bool starts_with_any(std::string_view text, std::string_view prefixes) {
  return any_piece(prefixes, " ",
                   [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool ends_url(char c) { return (c >= 0 && c <= ' ') || contains("\"'<>`\\^|", {&c, 1}); }

std::string_view url_at(std::string_view text, std::size_t start, std::size_t authority) {
  std::string_view url = text.substr(start, kMaxUrlBytes);
  url = url.substr(0, std::ranges::find_if(url, ends_url) - url.begin());
  // The next of a list.
  if (const std::size_t next = url.find("://", authority - start); next != kNowhere) {
    const std::size_t before = url.find_last_not_of("abcdefghijklmnopqrstuvwxyz", next - 1);
    if (contains(",;#", url.substr(before, 1))) url = url.substr(0, before);
  }
  while (url.size() < text.size() && contains(".,;:!)]", url.substr(url.size() - 1))) {
    if ((url.back() == ')' && contains(url, "(")) || (url.back() == ']' && contains(url, "[")))
      break;
    url.remove_suffix(1);
  }
  return url;
}

// `context` is the text just before a URL, in lower case.
bool is_xml_name(std::string_view context) {
  const std::string_view tag = context.substr(context.rfind('<') + 1);
  return (tag.starts_with("!doctype") && !contains(tag, ">")) ||
         starts_with_any(context.substr(context.rfind(' ') + 1), "xmlns xsi:");
}

bool is_reference(std::string_view context) {
  const bool in_sentence =
      context.ends_with(' ') || context.ends_with('(') || context.ends_with('\n');
  return in_sentence && any_piece(context, " \n\t.,:;(", [](std::string_view word) {
           return is_listed(word, kReferringWords);
         });
}

void add_url(std::string_view url, std::string_view before, Mentions& out) {
  const std::string_view rest = url.substr(std::min(url.size(), url.find("://") + 3));
  std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  authority.remove_prefix(authority.rfind('@') + 1);
  // Of a host that code completes, such as %s.example.org, only the end is known.
  const std::size_t gap = authority.substr(0, authority.find(':')).find_last_of("%}*");
  if (gap != kNowhere)
    authority.remove_prefix(std::min(authority.find('.', gap), authority.size() - 1) + 1);
  if (authority.ends_with('.')) authority.remove_suffix(1);
  const std::optional<Host> host = parse_host(lower_case(authority));
  if (!host || (gap != kNowhere && host->kind != Host::Kind::kDomain)) return;

  const std::string place = lower_case(rest) + "/";
  const std::string context = lower_case(before);
  Condition condition = is_reference(context) ? Condition::kSent : Condition::kNotOnlyNamed;
  const bool is_jaxp_name = !host->is_public() && place.starts_with("javax.xml.");
  if (host->kind == Host::Kind::kLocal || is_jaxp_name || is_xml_name(context) ||
      starts_with_any(place, kVocabularies) || starts_with_any(place, kManuals)) {
    // Code cannot connect to the middle of a string.
    if (!before.empty()) return;
    condition = Condition::kConnected;
  }
  if (starts_with_any(place, kWebhooks) && is_alphanumeric(url.back())) {
    out.push_back({"webhook", to_utf8(url), Condition::kNone});
  }
  out.push_back({"url", to_utf8(url), condition, host});
}

void find_urls(std::string_view text, Mentions& out) {
  for (std::size_t at = text.find("://"); at != kNowhere; at = text.find("://", at)) {
    std::size_t start = at;
    while (start > 0 && at - start < 16 && is_alphanumeric(text[start - 1])) --start;
    const std::string scheme = lower_case(text.substr(start, at - start));
    at += 3;
    if (!is_listed(scheme, kSchemes)) continue;
    const std::string_view url = url_at(text, start, at);
    const std::size_t context = std::min(start, kContextBytes);
    add_url(url, text.substr(start - context, context), out);
    at = std::max(at, start + url.size());
  }
}

void add_host(std::string_view word, bool is_whole, Mentions& out) {
  if ((!contains(word, ".") && !contains(word, ":")) || contains(word, "://")) return;
  // What is left of a host that code completes.
  if (is_whole && word.starts_with("//")) word.remove_prefix(2);
  if (is_whole && word.starts_with('.')) word.remove_prefix(1);
  std::optional<Host> host = parse_host(word.substr(0, word.find('/')));
  if (!host || !host->is_public() || (!host->is_plain && !is_whole)) return;
  const Condition condition = host->is_plain ? Condition::kNotOnlyNamed : Condition::kConnected;
  out.push_back({"", "", condition, std::move(host)});
}

// A host is a whole string, or an item of a list, of settings or of a short command.
void find_hosts(std::string_view text, Mentions& out) {
  constexpr std::string_view kSeparators = " \t\r\n,;|#=\"'";
  if (text.size() > kMaxListBytes && contains(text, " ")) return;
  any_piece(text, kSeparators, [&](std::string_view word) {
    add_host(word, word.size() == text.size(), out);
    return false;
  });
}

void find_phone(std::string_view text, Mentions& out) {
  if (text.size() > 40) return;
  const std::size_t colon = text.find(':');
  const bool is_uri = colon != kNowhere && is_listed(text.substr(0, colon), "tel sms smsto");
  if (is_uri) text.remove_prefix(colon + 1);
  if (text.find_first_not_of("0123456789+*#%()- ") != kNowhere) return;
  std::string number(text);
  for (std::size_t at = number.find("%23"); at != kNowhere; at = number.find("%23")) {
    number.erase(at, 2)[at] = '#';
  }
  std::erase_if(number, [](char c) { return contains("()- ", {&c, 1}); });
  const auto digits = std::ranges::count_if(number, is_digit);
  if (digits < 3 || digits > 20 || contains(number, "%")) return;
  const bool is_international = number.starts_with('+') && is_number(number.substr(1)) &&
                                number[1] != '0' && digits >= 10 && digits <= 15;
  out.push_back(
      {"phone", number, is_uri || is_international ? Condition::kNone : Condition::kDialled});
}

bool is_secret_character(char c) { return is_alphanumeric(c) || c == '_' || c == '-'; }

// `word` lies within `text`.
void add_secret(std::string_view text, std::string_view word, Mentions& out) {
  constexpr std::size_t kTelegramSecretLength = 35;
  const auto add = [&](std::string_view type, std::string_view value) {
    out.push_back({type, std::string(value), Condition::kNone});
  };
  const auto start = static_cast<std::size_t>(word.data() - text.data());
  const std::string_view before = text.substr(0, start);
  if (word.size() == kTelegramSecretLength && before.ends_with(':')) {
    std::size_t first = start - 1;
    while (first > 0 && is_digit(text[first - 1])) --first;
    const std::size_t digits = start - 1 - first;
    if (digits >= 8 && digits <= 11) add("bot-token", text.substr(first, digits + 1 + word.size()));
  }
  if (starts_with_any(word, "xoxb- xoxp-") && is_digit(word[5]) && word.size() <= 255) {
    add("bot-token", word);
  }
  if (is_wallet(word) || (word.size() == text.size() && is_unchecked_wallet(word))) {
    add("wallet", word);
  }
}

void find_secrets(std::string_view text, Mentions& out) {
  for (std::size_t start = 0; start + kLeastSecretLength <= text.size();) {
    // A word of that length must cover this place, so most text is skipped unread.
    std::size_t end = start + kLeastSecretLength;
    std::size_t first = end;
    while (first > start && is_secret_character(text[first - 1])) --first;
    if (first > start) {
      start = first;
      continue;
    }
    while (end < text.size() && is_secret_character(text[end])) ++end;
    add_secret(text, text.substr(start, end - start), out);
    start = end + 1;
  }
}

}  // namespace

std::vector<Mention> find_mentions(std::string_view text) {
  while (!text.empty() && (text.back() == ' ' || text.back() == '\n')) text.remove_suffix(1);
  Mentions out;
  if (text.size() < 3) return out;
  const bool has_colon = text.find(':') != kNowhere;
  if (has_colon) find_urls(text, out);
  if (has_colon || text.find('.') != kNowhere) find_hosts(text, out);
  if (has_colon || !is_letter(text[0])) find_phone(text, out);
  find_secrets(text, out);
  return out;
}

}  // namespace tripod::extract
