#include "audit/encoding.h"

#include <re2/re2.h>

#include "base/typed_text.h"

namespace tripod::audit {
namespace {

Result<std::string> as_text(std::string_view bytes) {
  if (bytes.size() > 1 && (bytes[0] == '\0') != (bytes[1] == '\0')) {
    return from_encoding(bytes, bytes[0] == '\0' ? "UTF-16BE" : "UTF-16LE");
  }
  const std::string unmarked = TRIPOD_TRY(without_byte_order_mark(std::string(bytes)));
  const Result<std::string> text = from_encoding(unmarked, "UTF-8");
  return text ? text : from_encoding(unmarked, "WINDOWS-1252");
}

}  // namespace

Result<std::string> decode(std::string_view bytes) {
  constexpr const char* kAdvice = "save it as text or Markdown first";
  if (bytes.size() > kMaxReportBytes) return fail("it is over {} MiB", kMaxReportBytes >> 20);
  if (bytes.starts_with("%PDF")) return fail("it is a PDF; {}, as with pdftotext", kAdvice);
  if (bytes.starts_with("PK\3\4")) {
    return fail("it is an app or a word processor's file; name the report first, and {}", kAdvice);
  }
  if (bytes.starts_with("{\\rtf")) return fail("it is RTF; {}", kAdvice);
  Result<std::string> text = as_text(bytes);
  if (!text || text->find('\0') != std::string::npos) {
    return fail("it is not text; name the report first, and {}", kAdvice);
  }
  static const RE2 kPage(R"((?i)^\s*<(!doctype html|html))");
  if (RE2::PartialMatch(*text, kPage)) return fail("it is a web page; {}", kAdvice);
  static const RE2 kLineEnd(R"(\r\n?|\f)");
  RE2::GlobalReplace(&*text, kLineEnd, "\n");
  return *std::move(text);
}

}  // namespace tripod::audit
