#include "base/typed_text.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

namespace tripod {

Result<std::string> from_encoding(std::string_view bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return fail_errno(fmt::format("cannot read {}", encoding));
  }
  std::string text(bytes.size() * 3, '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) return fail("its {} is damaged; save it again, as UTF-8", encoding);
  return text.erase(text.size() - room);
}

Result<std::string> without_byte_order_mark(std::string bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) return bytes.erase(0, 3);
  if (!bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) return bytes;
  return from_encoding(bytes, "UTF-16");
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    text.remove_prefix(lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return lines;
}

}  // namespace tripod
