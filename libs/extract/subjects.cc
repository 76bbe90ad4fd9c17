#include "extract/subjects.h"

#include <algorithm>

#include "base/split.h"
#include "base/text.h"

namespace tripod::extract {
namespace {

using program::Program;

// Whether names print as they are stored, which nearly all do.
bool prints_as_stored(std::string_view raw) {
  unsigned char bits = 0;
  for (const char byte : raw) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80 && raw.size() < 1000;
}

// `name_of` gives a member's whole name as Tripod prints it, and `tail_mark` starts its type there.
template <class MemberId, class MemberOf, class NameOf>
std::vector<MemberId> find_members(const Program& program, std::string_view subject,
                                   std::uint32_t count, char tail_mark, MemberOf member_of,
                                   NameOf name_of) {
  auto [owner, member] = split_once(subject, "->");
  if (member.empty()) {
    const std::size_t dot = subject.substr(0, subject.find(tail_mark)).rfind('.');
    owner = subject.substr(0, dot == std::string_view::npos ? 0 : dot);
    member = subject.substr(dot + 1);
  }
  const bool has_tail = member.find(tail_mark) != std::string_view::npos;
  const std::vector<program::TypeId> owners = find_types(program, owner);
  const program::StringId name = program.find_string(member.substr(0, member.find(tail_mark)));
  std::vector<MemberId> found;
  for (MemberId id{0}; id.value < count; ++id.value) {
    const auto& candidate = member_of(id);
    if (owner.empty() ? candidate.name != name
                      : !std::ranges::binary_search(owners, candidate.owner))
      continue;
    if (candidate.name != name && prints_as_stored(program.text(candidate.name))) continue;
    const std::string printed = name_of(id).substr(program.type_name(candidate.owner).size() + 2);
    if (has_tail ? printed.starts_with(member)
                 : printed.substr(0, printed.find(tail_mark)) == member)
      found.push_back(id);
  }
  return found;
}

}  // namespace

std::vector<program::TypeId> find_types(const Program& program, std::string_view subject) {
  std::vector<program::TypeId> found;
  if (subject.empty()) return found;
  const bool is_descriptor =
      subject.ends_with(';') && (subject.starts_with('L') || subject.starts_with('['));
  std::string path(is_descriptor ? subject.substr(1) : std::string(subject) + ";");
  std::ranges::replace(path, '.', '/');
  if (const auto exact = program.find_type(is_descriptor ? std::string(subject) : "L" + path))
    return {exact};
  const std::array ends = {"/" + path, "$" + path};
  for (program::TypeId id{0}; id.value < program.type_count(); ++id.value) {
    const std::string_view raw = program.descriptor(id);
    const std::string printed = prints_as_stored(raw) ? "" : program.type_name(id);
    if (printed == subject) return {id};
    const std::string_view name = printed.empty() ? raw : printed;
    if (name.starts_with('L') && (name.ends_with(ends[0]) || name.ends_with(ends[1])))
      found.push_back(id);
  }
  return found;
}

std::vector<program::MethodId> find_methods(const Program& program, std::string_view subject) {
  return find_members<program::MethodId>(
      program, subject, program.method_count(), '(',
      [&](program::MethodId id) { return program.method(id); },
      [&](program::MethodId id) { return program.method_name(id); });
}

std::vector<program::FieldId> find_fields(const Program& program, std::string_view subject) {
  return find_members<program::FieldId>(
      program, subject, program.field_count(), ':',
      [&](program::FieldId id) { return program.field(id); },
      [&](program::FieldId id) { return program.field_name(id); });
}

}  // namespace tripod::extract
