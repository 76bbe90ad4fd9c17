#include "extract/citations.h"

#include <algorithm>

#include "base/text.h"

namespace tripod::extract {
namespace {

constexpr std::size_t kMaxQuoteBytes = 400;

}  // namespace

pb::CodePoint Citations::locate(program::MethodId method, std::uint32_t offset) const {
  const program::Program& program = app_.program();
  pb::CodePoint point;
  point.set_method(program.method_name(method));
  point.set_offset(offset);
  const auto uses = program.uses(method);
  const auto use = std::ranges::lower_bound(
      uses, offset, {}, [](program::Use u) -> std::uint32_t { return u.offset; });
  if (use != uses.end() && use->offset == offset && use->table() == dex::Table::kMethod) {
    point.set_api(program.method_name({use->target}));
  }
  return point;
}

pb::CodePoint Citations::cite(program::MethodId method, std::uint32_t offset) {
  const auto [entry, is_new] = listed_.try_emplace(method);
  Listed& listed = entry->second;
  if (is_new) {
    listed.code = app_.list(method);
    for (int i = 0; const pb::CodeLine& line : listed.code.lines()) {
      if (!line.structural()) listed.lines.emplace_back(line.offset(), i);
      for (const std::uint32_t folded : line.folded()) listed.lines.emplace_back(folded, i);
      ++i;
    }
    std::ranges::sort(listed.lines);
  }
  pb::CodePoint point = locate(method, offset);
  const auto line = std::ranges::lower_bound(listed.lines, std::pair(offset, 0));
  if (line != listed.lines.end() && line->first == offset) {
    point.set_code(shorten(listed.code.lines(line->second).text(), kMaxQuoteBytes));
  }
  return point;
}

}  // namespace tripod::extract
