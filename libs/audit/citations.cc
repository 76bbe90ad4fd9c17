#include "audit/citations.h"

#include <libpsl.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "base/lower_case.h"

namespace tripod::audit {
namespace {

using pb::Citation;
using Piece = re2::StringPiece;

// Stands where a citation was taken from, so that no later pattern reads it again.
constexpr char kTaken = '\x01';
constexpr std::size_t kMaxCitations = 64;
constexpr std::size_t kShortestText = 3;

bool has(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch(Piece(text.data(), text.size()), pattern);
}

std::string refanged(std::string text) {
  static const std::array<std::pair<RE2, const char*>, 5> kChanges = {{
      {R"((?i) ?[\[({](?:\.|dot)[\])}] ?)", "."},
      {R"(\[(:|://|/)\])", "\\1"},
      {R"((?i)\bh(?:xx|\*\*)p(s?)://)", "http\\1://"},
      {R"((?i)\bfxp(s?)://)", "ftp\\1://"},
      {R"((?i)\bwx(s?)://)", "ws\\1://"},
  }};
  for (const auto& [pattern, replacement] : kChanges)
    RE2::GlobalReplace(&text, pattern, replacement);
  return text;
}

// Where reports point for more, and which they do not mean that the sample names.
bool is_reference(std::string_view address) {
  static const RE2 kSites(
      R"((?i)^(https?://)?([\w-]+\.)*(mitre\.org|virustotal\.com|abuse\.ch|koodous\.com|tria\.ge|)"
      R"(hybrid-analysis\.com|any\.run|fraunhofer\.de|wikipedia\.org|nist\.gov|cve\.org|)"
      R"(developer\.android\.com|play\.google\.com)(/|$))");
  return has(address, kSites);
}

bool is_host(const std::string& name) {
  static const RE2 kForm(R"((?:[a-z0-9][a-z0-9-]*\.)+([a-z]{2,24}))");
  static const RE2 kReserved("invalid|example|test|onion|local");
  std::string last;
  return RE2::FullMatch(name, kForm, &last) &&
         (RE2::FullMatch(last, kReserved) ||
          psl_is_public_suffix2(psl_builtin(), last.c_str(),
                                PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE) != 0);
}

// "It does not ask and posts to X" denies nothing of X.
bool is_past_denial(std::string_view words) {
  static const RE2 kGoesOn(
      R"((?i)(\b(not|never|no)|n't)( [\w-]+)* (and|but|only|yet|then|before)( [\w-]+){0,3}\W*$)");
  static const RE2 kDeniesAgain(R"((?i)\b(and|but|yet)( [\w-]+)?( not| never| no|n't)\b)");
  return has(words, kGoesOn) && !has(words, kDeniesAgain);
}

// "It does not request A, B or C" denies all three, and so does "A, B and C are not requested".
void mark_denials(std::vector<Cited>& all) {
  static const RE2 kBefore(
      R"((?i)(\b(not|never|no|nor|neither|lacks?)|n't)( [\w-]+){0,4} [`"]?$|\bwithout( the| any)? `?$)");
  static const RE2 kAfter(
      R"re((?i)^[`"()]*( (permission|class|method|string|domain|host|API)(e?s)?)? ()re"
      R"(((is|are|was|were|does|do|did|could)( not| never| nowhere|n't)|never)( be)? )"
      R"((requested|declared|present|found|used|called|appears?|exists?|occurs?)|)"
      R"((is|are|was|were) (absent|missing))\b)");
  static const RE2 kListed(R"re((?i)[\s`",()]*(or|nor|and)?[\s`"]*)re");
  std::string denial;
  for (Cited& cited : all) {
    if (!RE2::FullMatch(cited.lead_in, kListed)) denial.clear();
    if (has(cited.lead_in, kBefore) && !is_past_denial(cited.lead_in)) denial = cited.lead_in;
    cited.denial = denial;
  }
  // The list must open its sentence: "It requests A, and B is not used" denies only B.
  static const RE2 kOpening(R"((?i)(the|both)?( ?(permissions|classes|methods|domains))?[ `"]*)");
  for (auto last = all.begin(); last != all.end(); ++last) {
    if (!has(last->after, kAfter)) continue;
    auto first = last;
    while (first != all.begin() && RE2::FullMatch(first->lead_in, kListed)) --first;
    if (!RE2::FullMatch(first->lead_in, kOpening)) first = last;
    for (; first <= last; ++first) first->denial = last->after;
  }
  for (Cited& cited : all) cited.citation.set_denied(!cited.denial.empty());
}

// `words` are all of a sentence that comes before a citation.
bool is_aside(std::string_view words) {
  static const RE2 kAside(
      R"((?i)(\b(earlier|older|previous|prior|later|newer|future|other|related) )"
      R"((versions?|variants?|samples?|builds?|releases?|families|campaigns?|malware)\b|)"
      R"(\b(unlike|known as|a\.k\.a\.?))[^,;]*$|(^\W*see|\(see|; see)( \w+){0,3}\W*$)");
  static const RE2 kOfThis(
      R"((?i)\b(this (one|sample|version|variant|app|build)|(like|as in|as with) \w+ \w+s)\b)");
  return has(words, kAside) && !has(words, kOfThis);
}

class Scanner {
 public:
  explicit Scanner(const Statement& statement)
      : written_(statement.text),
        whole_(refanged(written_)),
        text_(whole_),
        context_(statement.section + ' ' + whole_),
        is_listing_(statement.form == Statement::Form::kListing) {}

  std::vector<Cited> scan() && {
    take_exact_forms();
    take_quotations();
    take_hosts_and_files();
    // A decompiler's local names are nowhere in the sample.
    if (!is_listing_) take_names();
    static const RE2 kPastedCode(R"(\);|\) \{|\w = )");
    for (auto& [at, found] : found_) {
      const bool may_be_local = found.cited.citation.kind() == Citation::name &&
                                std::islower(static_cast<unsigned char>(whole_[at])) != 0 &&
                                std::ranges::count(found.cited.citation.value(), '.') < 2;
      if (may_be_local && has(whole_, kPastedCode)) found.cited.is_certain = false;
    }
    return in_order();
  }

 private:
  struct Found {
    Cited cited;
    std::size_t end;
  };
  // Given the match and its place. It may change the citation, or return false to pass it over.
  using Refine = std::function<bool(Cited&, std::size_t)>;

  // Takes the first group of each match.
  void take(Citation::Kind kind, const RE2& pattern, const Refine& refine = {}) {
    std::array<Piece, 2> match;
    for (std::size_t from = 0;
         found_.size() < kMaxCitations &&
         pattern.Match(text_, from, text_.size(), RE2::UNANCHORED, match.data(), match.size());) {
      const auto start = static_cast<std::size_t>(match[1].data() - text_.data());
      const std::size_t size = match[1].size();
      from = static_cast<std::size_t>(match[0].end() - text_.data());
      Cited cited;
      cited.citation.set_kind(kind);
      cited.citation.set_value(whole_.substr(start, size));
      if (refine && !refine(cited, start)) continue;
      text_.replace(start, size, size, kTaken);
      if (!cited.citation.value().empty()) found_[start] = {std::move(cited), start + size};
    }
  }

  bool in_code(std::size_t at) const {
    return is_listing_ ||
           std::count(whole_.begin(), whole_.begin() + static_cast<long>(at), '`') % 2 == 1;
  }

  void take_exact_forms() {
    static const RE2 kUrl(R"re((?i)\b((?:https?|ftps?|wss?)://[^\s"'`<>|]*[\w/=#&-]))re");
    take(Citation::url, kUrl, [](Cited& cited, std::size_t) {
      if (is_reference(cited.citation.value())) cited.citation.clear_value();
      return true;
    });
    static const RE2 kMember(
        R"(\b(L[\pL\w/$-]+;(?:->|\.)[\pL\w$<>-]+(?::?\([\pL\w/$;\[-]*\)\[*(?:L[\pL\w/$-]+;|[VZBSCIJFD]\b)?)?))");
    take(Citation::method, kMember, [](Cited& cited, std::size_t) {
      static const RE2 kOfDexdump(R"(;\.([^:]*):?)");
      RE2::Replace(cited.citation.mutable_value(), kOfDexdump, ";->\\1");
      return true;
    });
    static const RE2 kClass(R"(\b(L[\pL\w$-]+(?:/[\pL\w$-]+)+;))");
    take(Citation::class_name, kClass);
    static const RE2 kHash(R"(\b([[:xdigit:]]{64}|[[:xdigit:]]{40}|[[:xdigit:]]{32})\b)");
    take(Citation::hash, kHash);
    static const RE2 kTechnique(R"(\b(T\d{4}(?:\.\d{3})?)\b)");
    take(Citation::technique, kTechnique);
    static const RE2 kPermission(R"(\b((?:\w+\.)+permission\.[A-Z][A-Z0-9_]+)\b)");
    take(Citation::permission, kPermission);
    static const RE2 kFunction(R"(\b((?:[\w/.-]+\.so!)?(?:sub_|FUN_|fcn\.)[[:xdigit:]]{3,16})\b)");
    take(Citation::address, kFunction);
    static const RE2 kAddress(
        R"((?i)(?:\b(?:at|address|offset|VA)\b[ :=`]*|[@+] ?`?)(0x[[:xdigit:]]{1,16}|0[[:xdigit:]]{3})\b)");
    static const RE2 kOffset(R"((?i)\boffset[ :=`]*(\d{1,7})\b)");
    const Refine is_of_code = [this](Cited&, std::size_t at) {
      static const RE2 kOther(R"((?i)\b(file|byte|buffer|struct\w*|header) offset\W*$)");
      return !has(std::string_view(whole_).substr(0, at), kOther);
    };
    take(Citation::address, kAddress, is_of_code);
    take(Citation::address, kOffset, is_of_code);
  }

  void take_quotations() {
    static const RE2 kCue(
        R"((?i)\b(strings?|literals?|constants?|hard-?coded|embed\w*|commands?|keys?|passwords?|)"
        R"(tokens?|paths?|endpoints?|user-agent)\b)");
    static const RE2 kQuoted(R"re("([^"\x01]{3,300})")re");
    static const RE2 kCode(R"re(`([^`\x01"]{3,300})`)re");
    static const RE2 kName(R"([\pL\w$<>#:.-]+(\(.*\))?|(assets|lib|res)/\S+)");
    const Refine refine = [this](Cited& cited, std::size_t) {
      static const RE2 kTail(R"([.,;]+$)");
      RE2::Replace(cited.citation.mutable_value(), kTail, "");
      const std::string& value = cited.citation.value();
      cited.is_certain = is_listing_ || has(context_, kCue) || value.starts_with('/');
      // It was cut, or has a blank to be filled in.
      static const RE2 kInexact(R"(\.\.\.|[<{*\\]|\w\(.*\))");
      if (has(value, kInexact) || value.ends_with(".apk")) cited.is_certain = false;
      return value.size() >= kShortestText;
    };
    static const RE2 kLooksLikeName(R"([._#:(]|[a-z][A-Z]|^[A-Z]{6})");
    const Refine unless_name = [&](Cited& cited, std::size_t at) {
      const std::string& value = cited.citation.value();
      return !(RE2::FullMatch(value, kName) && has(value, kLooksLikeName)) && refine(cited, at);
    };
    take(Citation::text, kQuoted, refine);
    take(Citation::text, kCode, unless_name);
  }

  void take_hosts_and_files() {
    static const RE2 kMail(R"(\b([\w.+-]+@[\w-]+(?:\.[\w-]+)+))");
    take(Citation::text, kMail, [this](Cited& cited, std::size_t) {
      static const RE2 kByline(R"((?i)\b(author|analyst|contact us|prepared|reported) )");
      cited.is_certain = in_code(text_.find(cited.citation.value())) && !has(context_, kByline);
      return true;
    });
    static const RE2 kIp(R"((?:^|[^\w.])((?:\d{1,3}\.){3}\d{1,3})\b)");
    take(Citation::host, kIp, [this](Cited&, std::size_t at) {
      static const RE2 kVersion(R"((?i)\b(version|v|build|release)\W*$)");
      return !has(std::string_view(whole_).substr(0, at), kVersion);
    });
    static const RE2 kFile(
        R"((?:^|[\s`'(|])((?:assets|lib|res)/[\w./+-]*\.\w+|[\w./+-]*\w\.(?:apk|dex|jar|so|zip|dll|)"
        R"(exe|sh|js|py|md|txt|pdf|png|jpg|bin|dat|db|json|xml|html|php))(?:$|[^\w.(]|\.(?:\s|$)))");
    take(Citation::file, kFile, [](Cited& cited, std::size_t) {
      static const RE2 kEntry(R"(^(assets|lib|res)/|^lib[\w+-]+\.so$|^classes\d*\.dex$|^/)");
      const std::string& name = cited.citation.value();
      // That may be where the author kept the sample.
      cited.is_certain = has(name, kEntry) && !(name.starts_with('/') && name.ends_with(".apk"));
      return true;
    });
    static const RE2 kHost(
        R"((?:^|[^\w.$/-])([a-z0-9][a-z0-9.-]*\.[a-z]{2,24})(?:$|[^\w.($]|\.(?:\s|$)))");
    take(Citation::host, kHost, [this](Cited& cited, std::size_t) {
      static const RE2 kPackage(R"(^(com|org|net|io|android|androidx|java|javax|this)\.)");
      const std::string name = cited.citation.value();
      if (is_reference(name)) cited.citation.clear_value();
      // Many words are top-level domains, as in sms.read.
      static const RE2 kUsual(R"(\..*\.|\.(com|net|org|info|biz|xyz|top|invalid|onion|[a-z]{2})$)");
      static const RE2 kCue(R"((?i)\b(domains?|hosts?|servers?|c2|c&c)\b)");
      const bool was_defanged = written_.find(name) == std::string::npos;
      cited.is_certain = was_defanged || has(name, kUsual) || has(context_, kCue);
      return is_host(name) && !has(name, kPackage);
    });
  }

  void take_names() {
    static const RE2 kDotted(
        R"(([\pL_$][\pL\w$]*(?:(?:\.|#|::|->)(?:[\pL_$][\pL\w$]*|<(?:cl)?init>))+(?:\([^()\x01]*\))?))");
    take(Citation::name, kDotted, [this](Cited& cited, std::size_t at) {
      static const RE2 kAbbreviation(R"((?i)e\.g|i\.e|a\.k\.a|[ap]\.m|u\.[sk])");
      // com.example.Class, or Class.someMethod. Trojan.AndroidOS.Family is neither.
      static const RE2 kCode(R"(^[a-z]\w*\.\w+\.|[#:>(]|\.[a-z]+[A-Z]|\.[A-Z]+_[A-Z])");
      const std::string& value = cited.citation.value();
      static const RE2 kFamily(R"([A-Z]\w*(\.[A-Z]\w*)+(\.[a-z]{1,3})?)");
      static const RE2 kTwoWords(R"([a-z]+\.[a-z]+)");
      cited.is_certain = has(value, kCode) || (in_code(at) && !RE2::FullMatch(value, kFamily) &&
                                               !RE2::FullMatch(value, kTwoWords));
      return !RE2::FullMatch(value, kAbbreviation);
    });
    static const RE2 kCapitals(R"(\b([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|INTERNET|CAMERA|VIBRATE)\b)");
    take(Citation::permission, kCapitals, [this](Cited& cited, std::size_t) {
      cited.is_certain = lower_case(context_).find("permission") != std::string::npos;
      return true;
    });
    static const RE2 kCall(R"(\b([A-Za-z_]\w+)\((?:\)|\.\.\.\)|[^()]*\)`))");
    take(Citation::name, kCall);
    static const RE2 kHumped(
        R"(\b([A-Za-z][a-z0-9]*[a-z](?:[A-Z][a-z0-9]*)+|[a-z]+(?:_[a-z0-9]+)+)\b)");
    take(Citation::name, kHumped, [this](Cited& cited, std::size_t at) {
      static const RE2 kMethod(R"([a-z]{2,}([A-Z][a-z0-9]+)+)");
      static const RE2 kComponent(R"(\w{3,}(Activity|Service|Receiver|Provider))");
      const std::string& value = cited.citation.value();
      cited.is_certain =
          in_code(at) || RE2::FullMatch(value, kMethod) || RE2::FullMatch(value, kComponent);
      return true;
    });
  }

  std::vector<Cited> in_order() {
    std::vector<Cited> all;
    std::size_t end = 0;
    for (auto at = found_.begin(); at != found_.end(); ++at) {
      Cited& cited = all.emplace_back(std::move(at->second.cited));
      const auto next = std::next(at);
      cited.is_aside = is_aside(std::string_view(whole_).substr(0, at->first));
      cited.lead_in = whole_.substr(end, at->first - end);
      end = at->second.end;
      cited.after = whole_.substr(end, next == found_.end() ? whole_.npos : next->first - end);
    }
    mark_denials(all);
    std::set<std::string> seen;
    std::erase_if(all,
                  [&seen](auto& cited) { return !seen.insert(cited.citation.value()).second; });
    return all;
  }

  const std::string written_;
  const std::string whole_;
  std::string text_;
  const std::string context_;
  const bool is_listing_;
  std::map<std::size_t, Found> found_;  // By place.
};

}  // namespace

std::vector<Cited> citations_in(const Statement& statement) { return Scanner(statement).scan(); }

}  // namespace tripod::audit
