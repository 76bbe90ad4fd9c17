#include "extractor/tool_listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

#include "base/class_names.h"
#include "base/split.h"
#include "base/text.h"
#include "base/trim.h"

namespace tripod::extractor {
namespace {

constexpr std::size_t kMaxLineBytes = 400;
constexpr int kMaxLines = 100'000;
constexpr std::string_view kSpace = " \t\r";
constexpr std::uint64_t kCodeItemHeaderBytes = 16;
constexpr const char* kForged = "text in the sample imitates the lines of its listing";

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

// A label, a handler or a row of a table.
void add_structure(pb::MethodCode& code, std::uint64_t offset, std::string_view text) {
  if (pb::CodeLine* added = add_line(code, offset, text)) added->set_structural(true);
}

// "  1139:  push %rbp", or with "0x" and no colon. "1139 <main>:" is a heading.
void read_addressed(std::string_view text, pb::MethodCode& code) {
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    std::string_view first = line.substr(0, line.find_first_of(kSpace));
    const std::string_view rest = trim(line.substr(first.size()));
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
      const std::string_view line = trim(whole);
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
  const auto [owner, member] = split_once(method, ";->");
  std::string name = java_name(std::string(owner) + ';');
  if (!keeps_dollar) std::ranges::replace(name, '$', '.');
  const auto [simple, prototype] = split_once(member, "(");
  return fmt::format("{}.{}:({}", name, simple, prototype);
}

// The number in a line such as "      registers     : 7".
std::uint32_t count_in(std::string_view line) {
  const std::string_view digits = last_word(line);
  std::uint32_t count = 0;
  std::from_chars(digits.begin(), digits.end(), count);
  return count;
}

// Without it, no reader could tell which register holds which parameter.
std::string parameters_of(bool is_static, std::uint32_t registers, std::uint32_t ins) {
  if (ins == 0 || ins > registers) return is_static ? "static" : "";
  const std::uint32_t first = registers - ins;
  if (is_static) return fmt::format("static; the parameters start at v{}", first);
  return fmt::format("v{} is this{}", first, ins > 1 ? "; the parameters follow it" : "");
}

// Without its remark, if that only says where a branch goes once more, or gives the index of a
// constant, which differs between copies of an app.
std::string_view without_remark(std::string_view instruction, bool is_branch) {
  const std::size_t remark = instruction.rfind(" // ");
  const bool is_idle = is_branch || instruction.find('@', remark) != instruction.npos;
  return is_idle ? instruction.substr(0, remark) : instruction;
}

bool is_branch(std::string_view instruction) {
  return instruction.starts_with("if-") || instruction.starts_with("goto");
}

// dexdump's rows, "0x0004 - 0x001a" and below it "<any> -> 0x001f", in the manner of smali. The
// offsets that they name are added to `labels`.
std::vector<std::string> handlers_in(std::string_view rows, std::set<std::uint64_t>& labels) {
  const auto label = [&labels](std::string_view word) {
    const std::uint64_t offset = hex_number(word).value_or(0);
    labels.insert(offset);
    return fmt::format(":{:04x}", offset);
  };
  std::vector<std::string> handlers;
  std::string range;
  while (!rows.empty() && handlers.size() < kMaxLines) {
    const std::string_view row = trim(take_line(rows));
    if (const auto [type, target] = split_once(row, " -> "); !target.empty()) {
      handlers.push_back(
          fmt::format(".catch {} {} {}", type.substr(0, kMaxLineBytes), range, label(target)));
    } else if (const auto [from, to] = split_once(row, " - "); !to.empty()) {
      range = fmt::format("{{{} .. {}}}", label(from), label(to));
    }
  }
  return handlers;
}

}  // namespace

ToolListing::ToolListing(std::string_view text, pb::OutsideTool::Listing form)
    : text_(text), form_(form) {
  if (form == pb::OutsideTool::dexdump) index_dexdump();
  if (form == pb::OutsideTool::smali) index_smali();
}

void ToolListing::index_smali() {
  std::string_view owner;
  std::string_view heading;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (!line.starts_with('.')) continue;
    if (line.starts_with(".class ")) {
      owner = last_word(trim(line));
      heading = {};
    } else if (line.starts_with(".method ")) {
      heading = trim(line);
    } else if (line.starts_with(".end method") && !heading.empty()) {
      methods_.emplace(std::pair(owner, last_word(heading)),
                       std::string_view(heading.begin(), line.begin()));
      heading = {};
    }
  }
}

void ToolListing::read_smali(pb::MethodCode& code) const {
  const auto [first, end] = methods_.equal_range(split_once(code.method(), "->"));
  if (first == end) return;
  if (std::next(first) != end) return code.set_problem(kForged);
  std::string_view text = first->second;
  const bool is_static = take_line(text).find(" static ") != text.npos;
  code.set_declaration(is_static ? "static" : "p0 is this");
  std::optional<std::uint64_t> offset;
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (line.starts_with("#@")) offset = hex_number(line.substr(2));
    if (line.empty() || line.starts_with('#')) continue;
    if (offset && !line.starts_with(':')) {
      add_line(code, *std::exchange(offset, std::nullopt), line);
    } else if (offset || !code.lines().empty()) {
      add_structure(code, offset ? *offset : code.lines().rbegin()->offset(), line);
    }
  }
}

// dexdump prints strings as they are, so a string can hold lines that look like its own. Each
// instruction is therefore filed by its place in the file, and not under the heading before it: a
// forged line can then clash with the true ones, but cannot hide them.
void ToolListing::index_dexdump() {
  std::string_view* open_string = nullptr;
  Heading heading;
  Code* last = nullptr;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const auto [left, right] = split_once(line, "|");
    const auto [place_text, units] = split_once(left, ": ");
    const auto [offset_text, instruction] = split_once(right, ": ");
    const auto place = hex_number(place_text);
    const auto offset = hex_number(offset_text);
    if (place && right.starts_with('[')) {
      heading.start = *place + kCodeItemHeaderBytes;
      headings_.emplace(split_once(right, "] ").second, heading);
    } else if (place && offset && *offset <= UINT32_MAX) {
      const auto size = static_cast<std::uint32_t>((trim(units).size() + 1) / 5);
      last = &code_[*place - 2 * *offset];
      Instruction& added = last->instructions.emplace_back(
          Instruction{static_cast<std::uint32_t>(*offset), size, instruction});
      open_string = instruction.starts_with("const-string") ? &added.text : nullptr;
    } else if (open_string != nullptr) {
      *open_string = {open_string->begin(), line.end()};
    } else if (line.starts_with("      access ")) {
      heading.is_static = line.find("STATIC") != line.npos;
    } else if (line.starts_with("      registers ")) {
      heading.registers = count_in(line);
    } else if (line.starts_with("      ins ")) {
      heading.ins = count_in(line);
    } else if (line.starts_with("      catches ") && last != nullptr) {
      const std::string_view rows = rest;
      while (rest.starts_with("        ")) take_line(rest);
      last->handlers = rows.substr(0, rows.size() - rest.size());
      ++std::exchange(last, nullptr)->ends;
    }
    if (line.find("\" // string@") != line.npos) open_string = nullptr;
  }
}

void ToolListing::read_dexdump(pb::MethodCode& code) const {
  auto [first, end] = headings_.equal_range(dexdump_name(code.method(), true));
  if (first == end) {
    std::tie(first, end) = headings_.equal_range(dexdump_name(code.method(), false));
  }
  if (first == end) return;
  if (std::next(first) != end) return code.set_problem(kForged);
  const Heading& heading = first->second;
  const auto found = code_.find(heading.start);
  if (found == code_.end() || found->second.ends == 0) return;
  code.set_declaration(parameters_of(heading.is_static, heading.registers, heading.ins));
  // dexdump writes a branch's target in hex, and has no labels to find it by.
  std::set<std::uint64_t> labels;
  // Methods may share their code, which is then printed for each.
  std::map<std::uint32_t, const Instruction*> distinct;
  for (const Instruction& instruction : found->second.instructions) {
    if (distinct.emplace(instruction.offset, &instruction).first->second->text !=
        instruction.text) {
      return code.set_problem(kForged);
    }
    if (!is_branch(instruction.text)) continue;
    const auto target = hex_number(last_word(without_remark(instruction.text, true)));
    if (target) labels.insert(*target);
  }
  // Of two tables, one may be forged.
  const std::vector<std::string> handlers =
      handlers_in(found->second.ends == 1 ? found->second.handlers : "", labels);
  std::uint64_t next = 0;
  for (const auto& [offset, instruction] : distinct) {
    if (offset < next) return code.set_problem(kForged);
    next = std::uint64_t{offset} + instruction->least_size;
    if (labels.contains(offset)) add_structure(code, offset, fmt::format(":{:04x}", offset));
    add_line(code, offset, without_remark(instruction->text, is_branch(instruction->text)));
  }
  for (const std::string& handler : handlers) {
    add_structure(code, distinct.rbegin()->first, handler);
  }
}

pb::MethodCode ToolListing::find(const std::string& method) const {
  pb::MethodCode code;
  code.set_method(method);
  switch (form_) {
    case pb::OutsideTool::smali:
      read_smali(code);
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
