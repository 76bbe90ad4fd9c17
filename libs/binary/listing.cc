#include "binary/listing.h"

#include <algorithm>

#include "base/text.h"

namespace tripod::binary {
namespace {

using native::Instruction;
using native::Trace;

constexpr std::size_t kMaxListedBytes = 512 << 10;
constexpr std::size_t kMaxWholeBytes = 640;
constexpr std::size_t kMaxQuoteBytes = 160;
constexpr std::size_t kMaxValueBytes = 300;

void set_place(auto& message, Address address) {
  message.set_offset(static_cast<std::uint32_t>(address));
  message.set_address(address_text(address));
}

std::optional<std::string> text_of(const native::Image& image, std::uint64_t number) {
  auto text = number < 256 ? std::nullopt : native::text_at(image, number);
  return text ? std::optional(std::move(text->value)) : std::nullopt;
}

std::string number_text(const native::Image& image, std::uint64_t number) {
  const auto narrow = static_cast<std::int32_t>(number);
  const bool is_small = (number <= UINT32_MAX || static_cast<std::int64_t>(number) == narrow) &&
                        narrow > -4096 && narrow < 65536;
  const bool is_address = number > 4096 && image.region_at(number) != nullptr;
  return is_small && !is_address ? std::to_string(narrow) : address_text(number);
}

std::string name_in(LoadedBinary& binary, const Trace::Note& note) {
  if (!note.api.empty()) return shorten(printable(note.api), kMaxQuoteBytes);
  return note.callee == kNoFunction ? "" : binary.name(note.callee).substr(binary.prefix().size());
}

std::string line_of(LoadedBinary& binary, const Instruction& instruction, const Trace& trace,
                    bool with_arguments) {
  const auto found = trace.notes.find(instruction.address);
  if (found == trace.notes.end()) return instruction.text;
  const Trace::Note& note = found->second;
  std::string remark = name_in(binary, note);
  if (remark.empty() && note.text)
    remark = quoted(text_of(binary.image(), *note.text).value_or(""));
  if (remark.empty()) return instruction.text;
  if (with_arguments && !note.constants.empty()) {
    for (std::uint32_t i = 0; i <= note.constants.rbegin()->first; ++i) {
      remark += i == 0 ? "(" : ", ";
      const auto constant = note.constants.find(i);
      if (constant == note.constants.end()) {
        remark += '?';
      } else if (const auto text = text_of(binary.image(), constant->second)) {
        remark += quoted(*text);
      } else {
        remark += number_text(binary.image(), constant->second);
      }
    }
    remark += ')';
  }
  return fmt::format("{}  ; {}", instruction.text, remark);
}

}  // namespace

std::string quoted(std::string_view text) {
  std::string escaped;
  for (const char c : shorten(text, kMaxQuoteBytes)) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return '"' + printable(escaped) + '"';
}

pb::MethodCode list_function(LoadedBinary& binary, FunctionId function) {
  const native::CodeMap& code = binary.code();
  native::Region body = code.body(function);
  pb::MethodCode listed;
  listed.set_method(binary.name(function));
  const std::string_view stub =
      code.is_stub(function) && code.called(body.address).import != nullptr
          ? binary.tracer().api_of(*code.called(body.address).import)
          : "";
  listed.set_declaration(fmt::format("{} at {:#x}, {} bytes of {}{}",
                                     stub.empty() ? "function" : "stub of " + printable(stub),
                                     body.address, body.size, binary.image().machine,
                                     code.is_exported(function) ? ", exported" : ""));
  listed.set_thumb(binary.image().arch == native::Arch::kArm && native::is_thumb(body));
  if (body.size > kMaxListedBytes) {
    listed.set_problem(fmt::format("only its first {} KiB are listed", kMaxListedBytes >> 10));
    body.content = body.content.first(kMaxListedBytes);
  }
  std::vector<Instruction> instructions = binary.tracer().decode(function, body);
  const auto is_padding = [](const Instruction& last) {
    return last.text == "int3" || last.text.starts_with("nop");
  };
  while (instructions.size() > 1 && is_padding(instructions.back())) instructions.pop_back();
  const Trace trace =
      binary.tracer().glance(function, instructions, true, binary.context_of(function));
  for (const Instruction& instruction : instructions) {
    pb::CodeLine& line = *listed.add_lines();
    set_place(line, instruction.address);
    line.set_text(line_of(binary, instruction, trace, true));
  }
  return listed;
}

pb::MethodCode list_text(const LoadedBinary& binary, const native::Text& text) {
  pb::MethodCode listed;
  listed.set_method(binary.data_name(text.address));
  listed.set_declaration(fmt::format("string at {:#x}", text.address));
  set_place(*listed.add_lines(), text.address);
  listed.mutable_lines(0)->set_text(quoted(text.value));
  return listed;
}

pb::CodePoint Citations::locate(Point at) const {
  pb::CodePoint point;
  point.set_method(binary_.name(at.function));
  set_place(point, at.address);
  return point;
}

pb::CodePoint Citations::cite(const native::Text& text) const {
  pb::CodePoint point;
  point.set_method(binary_.data_name(text.address));
  set_place(point, text.address);
  point.set_code(quoted(text.value));
  return point;
}

std::optional<Citations::Cited> Citations::cite(Point at, std::string_view api, bool whole) {
  native::Tracer& tracer = binary_.tracer();
  const std::uint64_t size = binary_.code().body(at.function).size;
  whole =
      (whole && size <= kMaxListedBytes) || size <= kMaxWholeBytes || views_.contains(at.function);
  View part;
  View& view = whole ? views_[at.function] : part;
  if (view.instructions.empty()) {
    view.instructions = whole ? tracer.decode(at.function) : tracer.decode_around(at);
    view.trace =
        tracer.glance(at.function, view.instructions, whole, binary_.context_of(at.function));
  }
  const auto find = [&](Address address) {
    return std::ranges::lower_bound(view.instructions, address, {}, &Instruction::address);
  };
  auto instruction = find(at.address);
  // What looked like a prefix may have been the end of the instruction before.
  if (instruction == view.instructions.end() || instruction->address > at.address + 1) {
    if (instruction == view.instructions.begin() || instruction[-1].address + 1 != at.address)
      return std::nullopt;
    --instruction;
  }
  auto note = view.trace.notes.lower_bound(instruction->address);
  const auto call = std::ranges::find_if(note, view.trace.notes.end(), [&](const auto& entry) {
    return entry.second.is_call && entry.second.api == api;
  });
  if (!api.empty() && call != view.trace.notes.end()) instruction = find((note = call)->first);

  Cited cited{locate({at.function, instruction->address})};
  cited.point.set_code(line_of(binary_, *instruction, view.trace, whole));
  cited.point.set_api(shorten(printable(api), kMaxQuoteBytes));
  if (note == view.trace.notes.end() || note->first != instruction->address) return cited;
  if (api.empty()) cited.point.set_api(name_in(binary_, note->second));
  for (const auto& [position, number] : note->second.constants) {
    pb::Argument& argument = cited.arguments.emplace_back();
    argument.set_position(position);
    const auto text = text_of(binary_.image(), number);
    argument.set_value(text ? shorten(*text, kMaxValueBytes) : std::to_string(number));
  }
  return cited;
}

}  // namespace tripod::binary
