#include "render/page.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "base/lower_case.h"
#include "base/text.h"
#include "base/utf8.h"

namespace tripod::render {
namespace {

constexpr std::size_t kLabelWidth = 12;
constexpr std::size_t kNarrowest = 50;
constexpr std::size_t kWidest = 120;

// In the order of Ink.
constexpr std::array<std::string_view, 7> kInkCodes = {
    "", "\x1b[1m", "\x1b[2m", "\x1b[1;31m", "\x1b[1;33m", "\x1b[1;32m", "\x1b[36m"};

std::size_t characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation);
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The size of the network scheme that `text` ends with, or 0.
std::size_t scheme_size(std::string_view text) {
  for (const std::string_view scheme : {"http", "https", "ftp", "ftps", "ws", "wss", "tcp"}) {
    if (text.size() >= scheme.size() &&
        lower_case(text.substr(text.size() - scheme.size())) == scheme) {
      return scheme.size();
    }
  }
  return 0;
}

}  // namespace

Style stdout_style() {
  Style style;
  if (isatty(STDOUT_FILENO) == 0) return style;
  style.colour = environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
    style.width = std::clamp<std::size_t>(window.ws_col, kNarrowest, kWidest);
  }
  return style;
}

Ink ink_of(std::string_view tone) {
  if (tone == "malicious") return Ink::kRed;
  if (tone == "suspicious" || tone == "unknown" || tone == "revise") return Ink::kYellow;
  if (tone == "benign" || tone == "done") return Ink::kGreen;
  return tone == "cited" ? Ink::kCyan : Ink::kDim;
}

Page& Page::put(std::string_view text, Ink ink) {
  append(inert(text), ink);
  return *this;
}

Page& Page::tab(std::size_t column) {
  const std::size_t spaces = column_ < column ? column - column_ : column_ == 0 ? 0 : 1;
  out_.append(spaces, ' ');
  column_ += spaces;
  return *this;
}

Page& Page::position(const std::string& digits) { return put(digits + "  ", Ink::kDim); }

Page& Page::wrap(std::string_view text, Ink ink) {
  const std::size_t margin = column_;
  const std::string whole = inert(text);
  std::string line;
  std::size_t used = margin;
  for (std::string_view rest = whole; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    if (word.empty()) continue;
    if (!line.empty() && used + 1 + characters(word) > style_.width) {
      append(line, ink);
      end();
      tab(margin);
      line.clear();
      used = margin;
    }
    used += characters(word) + (line.empty() ? 0 : 1);
    line.append(line.empty() ? "" : " ").append(word);
  }
  append(line, ink);
  return *this;
}

void Page::end() {
  out_ += '\n';
  column_ = 0;
}

void Page::section(std::string_view title) {
  if (!out_.empty()) end();
  put(title, Ink::kBold).end();
}

Page& Page::label(std::size_t indent, std::string_view label) {
  return tab(indent).put(label, Ink::kDim).tab(indent + kLabelWidth);
}

void Page::field(std::size_t indent, std::string_view label, std::string_view value) {
  if (!value.empty()) this->label(indent, label).wrap(value).end();
}

std::string Page::inert(std::string_view text) const {
  return urls_ == Urls::kDefanged ? printable(defang_urls(text)) : printable(text);
}

void Page::append(std::string_view inert_text, Ink ink) {
  const bool painted = style_.colour && ink != Ink::kPlain && !inert_text.empty();
  if (painted) out_ += kInkCodes.at(static_cast<std::size_t>(ink));
  out_ += inert_text;
  if (painted) out_ += "\x1b[0m";
  column_ += characters(inert_text);
}

std::string defang_host(std::string_view host) {
  std::string out;
  for (const char c : host) c == '.' ? out += "[.]" : out += c;
  return out;
}

std::string defang_urls(std::string_view text) {
  constexpr std::string_view kSeparator = "://";
  std::string out;
  for (std::size_t at = 0; (at = text.find(kSeparator)) != std::string_view::npos;) {
    const std::size_t scheme = scheme_size(text.substr(0, at));
    out += text.substr(0, at);
    text.remove_prefix(at + kSeparator.size());
    if (scheme > 0) {
      // http becomes hxxp, and the shorter schemes lose their second letter.
      const std::size_t start = out.size() - scheme;
      const std::size_t masked = out[start] == 'h' || out[start] == 'H' ? 2 : 1;
      out.replace(start + 1, masked, masked, 'x');
    }
    out += kSeparator;
    if (scheme == 0) continue;
    std::string_view host = text.substr(0, text.find_first_of("/?#\" "));
    if (host.ends_with('.')) host.remove_suffix(1);
    out += defang_host(host);
    text.remove_prefix(host.size());
  }
  return out += text;
}

std::string defang(std::string_view indicator) {
  std::string defanged = defang_urls(indicator);
  return defanged != indicator ? defanged : defang_host(indicator);
}

}  // namespace tripod::render
