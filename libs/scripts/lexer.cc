#include "scripts/lexer.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/ascii.h"
#include "base/lower_case.h"
#include "base/utf8.h"

namespace tripod::scripts {
namespace {

using Visit = std::function<void(Token)>;

constexpr std::size_t kLeastName = 3;
constexpr std::size_t kMaxNesting = 1000;

bool is_word(char c) {
  return is_alphanumeric(c) || c == '_' || c == '$' || static_cast<std::uint8_t>(c) >= 0x80;
}

// Where `mark` next stands, or else the end.
std::size_t next(std::string_view text, std::string_view mark, std::size_t from) {
  return std::min(text.find(mark, from), text.size());
}

bool is_space(char c) { return static_cast<std::uint8_t>(c) <= ' '; }

// JavaScript, Dart and Lua.
class Lexer {
 public:
  Lexer(std::string_view text, Syntax syntax, const Visit& visit)
      : text_(text), syntax_(syntax), visit_(visit) {}

  void run() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (is_space(c)) {
        ++at_;
      } else if (is_word(c)) {
        word();
      } else if (c == '"' || c == '\'' || (c == '`' && syntax_ == Syntax::kJavaScript)) {
        open_string();
      } else if (!(syntax_ == Syntax::kLua ? lua_form() : c == '/' && slash_form())) {
        punctuation(c);
      }
    }
  }

 private:
  // A string that waits for the expression inside it to end.
  struct Interpolation {
    std::string_view quote;
    std::size_t braces = 0;
  };

  bool sees(std::string_view mark) const { return text_.substr(at_).starts_with(mark); }

  void word() {
    const std::size_t start = at_;
    while (at_ < text_.size() && is_word(text_[at_])) ++at_;
    const std::string_view name = text_.substr(start, at_ - start);
    // No program has "https:// outside a string, so a quote was misread, as one in a regular
    // expression can be. The rest of a minified file would pass for a comment.
    if (start > 0 && (text_[start - 1] == '"' || text_[start - 1] == '\'') && sees("://")) {
      at_ = start;
      return string(text_.substr(start - 1, 1), false);
    }
    const bool is_member = last_ == "." || (last_ == ":" && syntax_ == Syntax::kLua);
    if (is_member && name.size() >= kLeastName && name[0] > '9') visit_({name, Role::kName});
    last_ = is_member ? ")" : name;
  }

  void punctuation(char c) {
    if (c == '(')
      heads_ = heads_ << 1 | (last_ == "if" || last_ == "while" || last_ == "for" ? 1 : 0);
    last_ = text_.substr(at_++, 1);
    if (c == ')' && (std::exchange(heads_, heads_ >> 1) & 1) != 0) last_ = ";";
    if (waiting_.empty()) return;
    if (c == '{') ++waiting_.back().braces;
    if (c != '}' || waiting_.back().braces-- > 0) return;
    const std::string_view quote = waiting_.back().quote;
    waiting_.pop_back();
    string(quote, false);
  }

  void open_string() {
    const bool is_dart = syntax_ == Syntax::kDart;
    const bool is_triple = is_dart && sees(std::string(3, text_[at_]));
    const std::string_view quote = text_.substr(at_, is_triple ? 3 : 1);
    const bool is_raw = is_dart && last_ == "r" && text_[at_ - 1] == 'r';
    at_ += quote.size();
    string(quote, is_raw);
  }

  void string(std::string_view quote, bool is_raw) {
    const bool interpolates = quote == "`" || (syntax_ == Syntax::kDart && !is_raw);
    const bool is_one_line = quote.size() == 1 && quote != "`";
    const std::size_t start = at_;
    bool has_escapes = false;
    std::size_t closer = 0;
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '\\' && !is_raw && at_ + 1 < text_.size()) {
        has_escapes = true;
        at_ += sees("\\\r\n") ? 2 : 1;
      } else if (c == quote[0] && sees(quote)) {
        closer = quote.size();
      } else if (c == '\n' && is_one_line) {
        closer = 1;
      } else if (c == '$' && interpolates && sees("${") && waiting_.size() < kMaxNesting) {
        waiting_.push_back({quote});
        closer = 2;
      }
      if (closer > 0) break;
    }
    if (at_ > start) visit_({text_.substr(start, at_ - start), Role::kValue, has_escapes});
    last_ = closer == 2 ? "{" : ")";
    at_ += closer;
  }

  void skip_line() {
    const auto is_separator = [&] {
      return syntax_ == Syntax::kJavaScript && (sees("\u2028") || sees("\u2029"));
    };
    while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r' &&
           (text_[at_] != '\xe2' || !is_separator()))
      ++at_;
  }

  // A comment or a regular expression.
  bool slash_form() {
    if (sees("//")) {
      skip_line();
    } else if (sees("/*")) {
      at_ = next(text_, "*/", at_ + 2) + 2;
    } else {
      return syntax_ == Syntax::kJavaScript && expects_operand() && regular_expression();
    }
    return true;
  }

  bool expects_operand() const {
    constexpr auto kWords = std::to_array<std::string_view>(
        {"return", "typeof", "case", "in", "of", "else", "do", "void", "throw", "yield", "await"});
    if (is_word(last_[0])) return std::ranges::count(kWords, last_) > 0;
    const bool is_step = (last_ == "+" || last_ == "-") && at_ >= 2 && text_[at_ - 2] == last_[0];
    return last_ != ")" && last_ != "]" && !is_step;
  }

  bool regular_expression() {
    if (at_ < no_expression_before_) return false;
    bool in_class = false;
    std::size_t end = at_ + 1;
    for (; end < text_.size() && text_[end] != '\n'; ++end) {
      const char c = text_[end];
      if (c == '\\') ++end;
      in_class = c == '[' || (in_class && c != ']');
      if (c != '/' || in_class) continue;
      at_ = end + 1;
      last_ = ")";
      return true;
    }
    no_expression_before_ = end;
    return false;
  }

  // A comment or a long string.
  bool lua_form() {
    const bool is_comment = sees("--");
    const std::size_t bracket = at_ + (is_comment ? 2 : 0);
    if (text_.substr(bracket).starts_with('[')) {
      const std::size_t second = text_.find_first_not_of('=', bracket + 1);
      if (second < text_.size() && text_[second] == '[') {
        const std::size_t end =
            next(text_, "]" + std::string(second - bracket - 1, '=') + "]", second);
        if (!is_comment && end > second + 1) visit_({text_.substr(second + 1, end - second - 1)});
        at_ = end + (second - bracket) + 1;
        return true;
      }
    }
    if (is_comment) skip_line();
    return is_comment;
  }

  std::string_view text_;
  Syntax syntax_;
  const Visit& visit_;
  std::size_t at_ = 0;
  std::string_view last_ = ";";  // The token before, with ")" for any literal or member.
  std::uint64_t heads_ = 0;      // A bit for each open parenthesis: whether a statement follows it.
  std::vector<Interpolation> waiting_;
  std::size_t no_expression_before_ = 0;
};

bool is_tag(std::string_view text, std::size_t at, std::string_view tag) {
  return lower_case(text.substr(at, tag.size())) == tag;
}

// Visits the values of the tag at `at`, and returns its end.
std::size_t read_tag(std::string_view text, std::size_t at, const Visit& visit) {
  for (std::size_t name = at; at < text.size() && text[at] != '>';) {
    if (text[at] != '=') {
      if (!is_space(text[at]) && is_space(text[at - 1])) name = at;
      ++at;
      continue;
    }
    const auto* start = std::find_if_not(text.begin() + at + 1, text.end(), is_space);
    const char quote = start != text.end() && (*start == '"' || *start == '\'') ? *start++ : '\0';
    const auto* end = std::find_if(start, text.end(), [&](char c) {
      return quote != '\0' ? c == quote : c == '>' || is_space(c);
    });
    if (is_tag(text, name, "on")) {
      Lexer({start, end}, Syntax::kJavaScript, visit).run();
    } else if (start != end) {
      visit({{start, end}});
    }
    name = at = end - text.begin() + (quote != '\0' && end != text.end() ? 1 : 0);
  }
  return std::min(at + 1, text.size());
}

// Returns the size of its scripts.
std::size_t read_html(std::string_view text, const Visit& visit) {
  std::size_t code_size = 0;
  for (std::size_t at = next(text, "<", 0); at < text.size(); at = next(text, "<", at)) {
    if (is_tag(text, at, "<!--")) {
      at = next(text, "-->", at);
      continue;
    }
    const bool is_script = is_tag(text, at, "<script");
    const bool opens_tag = at + 1 < text.size() && is_word(text[at + 1]);
    at = opens_tag ? read_tag(text, at + 1, visit) : at + 1;
    if (!is_script) continue;
    const std::size_t start = at;
    for (at = next(text, "</", at); at < text.size() && !is_tag(text, at, "</script");)
      at = next(text, "</", at + 2);
    Lexer(text.substr(start, at - start), Syntax::kJavaScript, visit).run();
    code_size += at - start;
  }
  return code_size;
}

// Takes a number of at most `digits` from the start of `raw`.
std::uint32_t take_number(std::string_view& raw, std::size_t digits, int base) {
  std::uint32_t number = 0;
  const std::string_view head = raw.substr(0, digits);
  const char* end = std::from_chars(head.data(), head.data() + head.size(), number, base).ptr;
  raw.remove_prefix(end - raw.data());
  return number;
}

void append_character(std::uint32_t code, std::string& out) {
  if (code > 0xffff) append_unit(out, 0xd800 | ((code - 0x10000) >> 10 & 0x3ff));
  append_unit(out, code > 0xffff ? 0xdc00 | (code & 0x3ff) : code);
}

// `raw` starts after a backslash, and loses the escape.
void take_escape(std::string_view& raw, Syntax syntax, std::string& out) {
  constexpr std::string_view kLetters = "bfnrtv";
  constexpr std::string_view kControls = "\b\f\n\r\t\v";
  const bool is_lua = syntax == Syntax::kLua;
  const char c = raw[0];
  if (c >= '0' && c <= (is_lua ? '9' : '7') && syntax != Syntax::kDart) {
    out += static_cast<char>(take_number(raw, 3, is_lua ? 10 : 8));
    return;
  }
  raw.remove_prefix(raw.starts_with("\r\n") ? 2 : 1);
  if (c == 'u' && raw.starts_with('{')) {
    raw.remove_prefix(1);
    append_character(take_number(raw, 6, 16), out);
    if (raw.starts_with('}')) raw.remove_prefix(1);
  } else if (c == 'x' && is_lua) {
    out += static_cast<char>(take_number(raw, 2, 16));
  } else if (c == 'u' || c == 'x') {
    append_unit(out, take_number(raw, c == 'u' ? 4 : 2, 16));
  } else if (const std::size_t letter = kLetters.find(c); letter != std::string_view::npos) {
    out += kControls[letter];
  } else if (c != '\n' && c != '\r') {
    out += c;
  }
}

}  // namespace

std::size_t each_token(std::string_view text, Syntax syntax, const Visit& visit) {
  if (syntax == Syntax::kHtml) return read_html(text, visit);
  Lexer(text, syntax, visit).run();
  return text.size();
}

std::string unescape(std::string_view raw, Syntax syntax) {
  std::string text;
  while (!raw.empty()) {
    const std::size_t plain = next(raw, "\\", 0);
    text += raw.substr(0, plain);
    raw.remove_prefix(std::min(plain + 1, raw.size()));
    if (!raw.empty()) take_escape(raw, syntax, text);
  }
  return text;
}

}  // namespace tripod::scripts
