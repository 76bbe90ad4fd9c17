#include "audit/statements.h"

#include <md4c.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/text.h"
#include "base/trim.h"

namespace tripod::audit {
namespace {

using Form = Statement::Form;

// A shorter line was ended by its author, as in a list of hosts, and not by wrapping.
constexpr std::size_t kShortestWrappedLine = 55;
constexpr std::size_t kMaxStatementBytes = 2000;
constexpr std::size_t kMaxSectionBytes = 200;

// What editors, web pages and terminals leave in a text. No line is added or lost.
void simplify(std::string& text) {
  static const std::array<std::pair<RE2, const char*>, 13> kChanges = {{
      {R"(\x1b\[[0-9;]*m|[\x{200b}-\x{200f}\x{2060}\x{feff}\x{ad}])", ""},
      {R"([\x{201c}\x{201d}\x{201e}\x{ab}\x{bb}]|&quot;)", "\""},
      {R"([\x{2018}\x{2019}]|&#39;)", "'"},
      {R"([\x{a0}\x{2002}-\x{200a}\x{202f}\x{2028}\v]|&nbsp;|<br ?/?>)", " "},
      {R"(</?(?:code|tt)>)", "`"},
      {R"(\x{2026})", "..."},
      {R"([\x{2010}\x{2011}\x1e])", "-"},
      // The ligatures of text that was taken from a PDF.
      {R"(\x{fb00})", "ff"},
      {R"(\x{fb01})", "fi"},
      {R"(\x{fb02})", "fl"},
      {R"(\x{fb03})", "ffi"},
      {R"(\x{fb04})", "ffl"},
      {R"((?m)^([ \t]*)[\x{2022}\x{25e6}\x{25aa}\x{25cf}\x{b7}\x{f0a7}\x{f0b7}][ \t]*)", "\\1- "},
  }};
  for (const auto& [pattern, replacement] : kChanges)
    RE2::GlobalReplace(&text, pattern, replacement);
}

// Where the sentence that starts at `from` ends.
std::size_t sentence_end(std::string_view text, std::size_t from) {
  char quote = '\0';
  const std::size_t limit = std::min(text.size(), from + kMaxStatementBytes);
  for (std::size_t at = from; at < limit; ++at) {
    const char c = text[at];
    if (c == '\n') return at + 1;
    if ((c == '`' || c == '"') && (quote == '\0' || quote == c)) quote = quote == c ? '\0' : c;
    if (quote != '\0' || at + 2 >= text.size() || text[at + 1] != ' ') continue;
    const std::string_view before = text.substr(from, at + 1 - from);
    const bool stops = c == '.' || c == '!' || c == '?' || before.ends_with(".\"");
    if (stops && std::islower(static_cast<unsigned char>(text[at + 2])) == 0 &&
        !before.ends_with("e.g.") && !before.ends_with("i.e.") && !before.ends_with("a.k.a.") &&
        !before.ends_with("..")) {
      return at + 1;
    }
  }
  const std::size_t space = text.rfind(' ', limit - 1);
  return limit == text.size() || space == text.npos || space <= from ? limit : space + 1;
}

std::string tidied(std::string_view raw) {
  static const RE2 kSpaces(R"(\s+)");
  std::string text = to_utf8(raw);
  RE2::GlobalReplace(&text, kSpaces, " ");
  return std::string(trim(text));
}

class Reader {
 public:
  explicit Reader(std::string_view source) : source_(source) {
    for (std::size_t at = 0; at != source.npos; at = source.find('\n', at + 1))
      starts_.push_back(at);
    // The first line end was skipped if the text starts with it.
    if (source.starts_with('\n')) starts_.insert(starts_.begin(), 0);
  }

  std::vector<Statement> read() && {
    MD_PARSER parser{};
    parser.flags =
        MD_FLAG_TABLES | MD_FLAG_TASKLISTS | MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS;
    parser.enter_block = [](MD_BLOCKTYPE type, void*, void* self) {
      return static_cast<Reader*>(self)->enter(type), 0;
    };
    parser.leave_block = [](MD_BLOCKTYPE type, void*, void* self) {
      return static_cast<Reader*>(self)->leave(type), 0;
    };
    parser.enter_span = parser.leave_span = [](MD_SPANTYPE type, void*, void* self) {
      if (type == MD_SPAN_CODE) static_cast<Reader*>(self)->block_ += '`';
      return 0;
    };
    parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
      return static_cast<Reader*>(self)->add(type, {text, size}), 0;
    };
    md_parse(source_.data(), static_cast<MD_SIZE>(source_.size()), &parser, this);
    return std::move(found_);
  }

 private:
  void enter(MD_BLOCKTYPE type) {
    const bool is_cell = type == MD_BLOCK_TD || type == MD_BLOCK_TH;
    if (is_cell && !block_.empty()) block_ += " | ";
    // The text of an item ends where a list inside it starts.
    if (!is_cell) flush(Form::kProse, true);
    if (type == MD_BLOCK_THEAD) in_header_ = true;
  }

  void leave(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_TD || type == MD_BLOCK_TH) return;
    if (type == MD_BLOCK_H) section_ = shorten(tidied(block_), kMaxSectionBytes);
    if (type == MD_BLOCK_TR && std::exchange(in_header_, false)) {
      columns_ = ": " + shorten(tidied(std::exchange(block_, "")), kMaxSectionBytes);
    }
    flush(type == MD_BLOCK_H      ? Form::kHeading
          : type == MD_BLOCK_CODE ? Form::kListing
                                  : Form::kProse,
          type == MD_BLOCK_P || type == MD_BLOCK_LI);
    if (type == MD_BLOCK_TABLE) columns_.clear();
  }

  void add(MD_TEXTTYPE type, std::string_view text) {
    if (type == MD_TEXT_SOFTBR || type == MD_TEXT_BR) {
      const std::size_t end = line_ < starts_.size() ? starts_[line_] : source_.size();
      const bool wrapped =
          end - starts_[line_ - 1] > kShortestWrappedLine && !block_.ends_with(");");
      // Plain text sets "Label: value" lines, and rows of columns, one below another.
      static const RE2 kLabelled(R"(^\n *([A-Z][\w -]{0,24}:\s|\S+( \S+)?(   |\t)))");
      const re2::StringPiece next(source_.data() + end,
                                  std::min<std::size_t>(source_.size() - end, 80));
      block_ +=
          type == MD_TEXT_SOFTBR && wrapped && !RE2::PartialMatch(next, kLabelled) ? ' ' : '\n';
      return;
    }
    // Some pieces are the parser's own constants.
    const std::less_equal<> before;
    if (before(source_.data(), text.data()) && before(text.data(), source_.end())) {
      const auto at = static_cast<std::size_t>(text.data() - source_.data());
      line_ = std::max<std::size_t>(std::ranges::lower_bound(starts_, at) - starts_.begin(), 1);
      lines_[block_.size()] = static_cast<std::uint32_t>(line_);
    }
    static const std::map<std::string_view, std::string_view> kEntities = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}};
    const auto entity = type == MD_TEXT_ENTITY ? kEntities.find(text) : kEntities.end();
    block_ += entity == kEntities.end() ? text : entity->second;
  }

  void flush(Form form, bool has_sentences) {
    const std::string block = std::exchange(block_, "");
    for (std::size_t from = 0, end = 0; from < block.size(); from = end) {
      end =
          has_sentences
              ? sentence_end(block, from)
              : std::min({block.find('\n', from), block.size() - 1, from + kMaxStatementBytes}) + 1;
      const std::string_view piece = std::string_view(block).substr(from, end - from);
      const std::size_t start = piece.find_first_not_of(" \t\n`");
      if (start == piece.npos) continue;
      const auto line = lines_.upper_bound(from + start);
      keep({line == lines_.begin() ? static_cast<std::uint32_t>(line_) : std::prev(line)->second,
            {},
            tidied(piece),
            form});
    }
    lines_.clear();
  }

  void keep(Statement statement) {
    // How plain text heads a section.
    static const RE2 kTitle(R"([A-Z][A-Za-z&/ -]{2,40}:|[A-Z][A-Z&/-]+( [A-Z&/-]+)+|References)");
    static const RE2 kReferences(
        R"((?i)[\d. ]*(references?|sources|bibliography|further reading|see also|links):?)");
    if (statement.form == Form::kProse && RE2::FullMatch(statement.text, kTitle)) {
      section_ = statement.text;
      statement.form = Form::kHeading;
    }
    if (RE2::FullMatch(section_, kReferences)) return;
    statement.section = section_ + columns_;
    found_.push_back(std::move(statement));
  }

  std::string_view source_;
  std::vector<std::size_t> starts_;  // 0, and then the place of each line end.
  std::size_t line_ = 1;
  std::string block_;
  std::map<std::size_t, std::uint32_t> lines_;  // By place in `block_`.
  std::string section_;
  std::string columns_;
  bool in_header_ = false;
  std::vector<Statement> found_;
};

}  // namespace

std::vector<Statement> statements_in(std::string text) {
  simplify(text);
  return Reader(text).read();
}

}  // namespace tripod::audit
