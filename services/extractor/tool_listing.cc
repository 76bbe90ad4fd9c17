#include "extractor/tool_listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/split.h"
#include "base/text.h"

namespace tripod::extractor {
namespace {

constexpr std::size_t kMaxLineBytes = 400;
constexpr int kMaxLines = 100'000;
constexpr std::string_view kSpace = " \t\r";
constexpr std::uint64_t kCodeItemHeaderBytes = 16;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::optional<std::uint64_t> hex_number(std::string_view text) {
  if (text.starts_with("0x")) text.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, 16);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string_view take_line(std::string_view& text) {
  const auto [line, rest] = split_once(text, "\n");
  text = rest;
  return line;
}

// Null if the method has too many lines already.
pb::CodeLine* add_line(pb::MethodCode& code, std::uint64_t offset, std::string_view raw) {
  if (code.lines_size() == kMaxLines) {
    code.set_problem(fmt::format("it has over {} lines", kMaxLines));
    return nullptr;
  }
  std::string text = shorten(to_utf8(raw.substr(0, 2 * kMaxLineBytes)), kMaxLineBytes);
  std::ranges::replace(text, '\t', ' ');
  pb::CodeLine* line = code.add_lines();
  line->set_offset(static_cast<std::uint32_t>(offset));
  line->set_text(std::move(text));
  return line;
}

std::string_view last_word(std::string_view line) { return line.substr(line.rfind(' ') + 1); }

// baksmali escapes its strings, so every line is its own.
void read_smali(std::string_view text, pb::MethodCode& code) {
  const auto [owner, member] = split_once(code.method(), "->");
  bool in_class = false;
  bool in_method = false;
  std::optional<std::uint64_t> offset;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (line.starts_with(".class ")) in_class = last_word(line) == owner;
    if (line.starts_with(".method ")) in_method = in_class && last_word(line) == member;
    if (!in_method || line.empty()) continue;
    if (line == ".end method") return;
    if (line.starts_with("#@")) {
      offset = hex_number(line.substr(2));
    } else if (offset && !line.starts_with(':') && !line.starts_with('#')) {
      add_line(code, *std::exchange(offset, std::nullopt), line);
    } else if (!code.lines().empty() && !line.starts_with('#')) {
      // Labels, handlers and the rows of tables.
      pb::CodeLine* added = add_line(code, code.lines().rbegin()->offset(), line);
      if (added != nullptr) added->set_structural(true);
    }
  }
}

// "  1139:  push %rbp", or with "0x" and no colon. "1139 <main>:" is a heading.
void read_addressed(std::string_view text, pb::MethodCode& code) {
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    std::string_view first = line.substr(0, line.find_first_of(kSpace));
    const std::string_view rest = trimmed(line.substr(first.size()));
    if (first.ends_with(':')) {
      first.remove_suffix(1);
    } else if (!first.starts_with("0x")) {
      continue;
    }
    const auto address = hex_number(first);
    pb::CodeLine* added = address && !rest.empty() ? add_line(code, *address, rest) : nullptr;
    if (added != nullptr) added->set_address(fmt::format("{:#x}", *address));
  }
}

// Of a decompiled class, the blocks that declare a method of this name; failing that, all of it.
void read_text(std::string_view text, pb::MethodCode& code) {
  const std::string_view member = split_once(code.method(), ";->").second;
  const std::string mark = fmt::format(" {}(", member.substr(0, member.find('(')));
  for (const bool takes_all : {false, true}) {
    std::optional<std::size_t> block;  // Its indentation.
    std::string_view rest = text;
    for (std::uint64_t number = 1; !rest.empty(); ++number) {
      const std::string_view whole = take_line(rest);
      const std::string_view line = trimmed(whole);
      const std::size_t indent = whole.find_first_not_of(kSpace);
      if (!block && !member.empty() && line.ends_with('{') &&
          line.find(mark) == line.find('(') + 1 - mark.size() && line.find(mark) != line.npos) {
        block = indent;
      }
      if ((block || takes_all) && !line.empty()) add_line(code, number, line);
      if (block == indent && line == "}") block.reset();
    }
    if (!code.lines().empty()) return;
  }
}

// Lpkg/Class;->name(I)V as dexdump heads it: pkg.Class.name:(I)V. Older versions write a dot for $.
std::string dexdump_name(std::string_view method, bool keeps_dollar) {
  const auto [owner, member] =
      split_once(method.substr(std::min<std::size_t>(1, method.size())), ";->");
  std::string name(owner);
  std::ranges::replace(name, '/', '.');
  if (!keeps_dollar) std::ranges::replace(name, '$', '.');
  const auto [simple, prototype] = split_once(member, "(");
  return fmt::format("{}.{}:({}", name, simple, prototype);
}

}  // namespace

ToolListing::ToolListing(std::string_view text, pb::OutsideTool::Listing form)
    : text_(text), form_(form) {
  if (form == pb::OutsideTool::dexdump) index_dexdump();
}

// dexdump prints strings as they are, so a string can hold lines that look like its own. Each
// instruction is therefore filed by its place in the file, and not under the heading before it: a
// forged line can then clash with the true ones, but cannot hide them.
void ToolListing::index_dexdump() {
  std::string_view* open_string = nullptr;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const auto [left, right] = split_once(line, "|");
    const auto [place_text, units] = split_once(left, ": ");
    const auto [offset_text, instruction] = split_once(right, ": ");
    const auto place = hex_number(place_text);
    const auto offset = hex_number(offset_text);
    if (place && right.starts_with('[')) {
      starts_.emplace(split_once(right, "] ").second, *place + kCodeItemHeaderBytes);
    } else if (place && offset && *offset <= UINT32_MAX) {
      const auto size = static_cast<std::uint32_t>((trimmed(units).size() + 1) / 5);
      Instruction& added = instructions_[*place - 2 * *offset].emplace_back(
          Instruction{static_cast<std::uint32_t>(*offset), size, instruction});
      open_string = instruction.starts_with("const-string") ? &added.text : nullptr;
    } else if (open_string != nullptr) {
      *open_string = {open_string->begin(), line.end()};
    }
    if (line.find("\" // string@") != line.npos) open_string = nullptr;
  }
}

void ToolListing::read_dexdump(pb::MethodCode& code) const {
  constexpr const char* kForged = "a string in the sample imitates the lines of its listing";
  auto [first, end] = starts_.equal_range(dexdump_name(code.method(), true));
  if (first == end) std::tie(first, end) = starts_.equal_range(dexdump_name(code.method(), false));
  if (first == end) return;
  if (std::next(first) != end) return code.set_problem(kForged);
  const auto found = instructions_.find(first->second);
  if (found == instructions_.end()) return;
  // Methods may share their code, which is then printed for each.
  std::map<std::uint32_t, const Instruction*> distinct;
  for (const Instruction& instruction : found->second) {
    if (distinct.emplace(instruction.offset, &instruction).first->second->text !=
        instruction.text) {
      return code.set_problem(kForged);
    }
  }
  std::uint64_t next = 0;
  for (const auto& [offset, instruction] : distinct) {
    if (offset < next) return code.set_problem(kForged);
    next = std::uint64_t{offset} + instruction->least_size;
    // The index of a constant differs between copies of an app, and says nothing.
    const std::string_view text = instruction->text;
    const std::size_t remark = text.rfind(" // ");
    const bool is_index = remark != text.npos && text.find('@', remark) != text.npos;
    add_line(code, offset, is_index ? text.substr(0, remark) : text);
  }
}

pb::MethodCode ToolListing::find(const std::string& method) const {
  pb::MethodCode code;
  code.set_method(method);
  switch (form_) {
    case pb::OutsideTool::smali:
      read_smali(text_, code);
      break;
    case pb::OutsideTool::dexdump:
      read_dexdump(code);
      break;
    case pb::OutsideTool::addressed:
      read_addressed(text_, code);
      break;
    default:
      read_text(text_, code);
  }
  if (code.problem().empty() && code.lines().empty())
    code.set_problem("it listed no code for this");
  if (!code.problem().empty()) code.clear_lines();
  return code;
}

}  // namespace tripod::extractor
