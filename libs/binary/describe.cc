#include "binary/describe.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "native/packing.h"

namespace tripod::binary {
namespace {

constexpr std::size_t kMaxSections = 256;
constexpr std::size_t kMaxLibraries = 256;
constexpr std::size_t kMaxSigns = 8;
constexpr std::size_t kMaxNameBytes = 4096;
// A reply has a limit, and names may overlap in the file.
constexpr std::int64_t kMaxListBytes = 24 << 20;

std::string clean(std::string_view raw) {
  const bool is_ascii = std::ranges::all_of(raw, [](char c) { return c > 0; });
  return is_ascii ? std::string(raw) : shorten(to_utf8(raw), kMaxNameBytes);
}

auto first(const auto& items, std::size_t most) {
  return std::span(items).first(std::min(items.size(), most));
}

bool is_go(const native::Image& image) {
  return std::ranges::any_of(image.data, [](const native::Region& data) {
    return as_text(data.content).starts_with("\xff Go buildinf:");
  });
}

}  // namespace

pb::Sample::Format sample_format(native::Format format) {
  return format == native::Format::kElf  ? pb::Sample::elf
         : format == native::Format::kPe ? pb::Sample::pe
                                         : pb::Sample::macho;
}

pb::Binary describe(LoadedBinary& binary, std::size_t most) {
  const native::Image& image = binary.image();
  pb::Binary described;
  described.set_file(binary.file());
  described.set_format(sample_format(image.format));
  described.set_machine(image.machine);
  described.set_bits(image.machine.empty() ? 0 : 8 * image.word);
  described.set_kind(std::string(image.kind));
  if (image.entry) described.set_entry(address_text(*image.entry));
  described.set_interpreter(clean(image.interpreter));
  for (const std::string_view trait : first(image.traits, kMaxSigns))
    described.add_traits(std::string(trait));
  if (is_go(image)) described.add_traits("Go");
  for (const std::string_view name : first(image.libraries, kMaxLibraries))
    described.add_libraries(clean(name));
  const auto& regions = image.sections.empty() ? image.mapped : image.sections;
  for (const native::Region& region : first(regions, std::max(kMaxSections, most / 100))) {
    pb::Binary::Section& section = *described.add_sections();
    section.set_name(clean(region.name));
    section.set_address(address_text(region.address));
    section.set_size(region.size);
    section.set_access(
        fmt::format("r{}{}", region.writable ? "w" : "", region.executable ? "x" : ""));
    section.set_entropy(
        static_cast<float>(std::round(native::entropy(region.content) * 100) / 100));
  }
  std::int64_t room = kMaxListBytes;
  for (const native::Import& import : first(image.imports, most)) {
    room -= std::ssize(import.name) + std::ssize(import.library);
    if (room < 0) break;
    pb::Binary::Import& listed = *described.add_imports();
    listed.set_name(import.name.empty() ? fmt::format("#{}", import.ordinal) : clean(import.name));
    if (!import.library.empty()) listed.set_library(clean(import.library));
  }
  for (const native::Symbol& symbol : first(image.exports, most)) {
    room -= std::ssize(symbol.name);
    if (room < 0) break;
    pb::Binary::Export& listed = *described.add_exports();
    listed.set_name(clean(symbol.name));
    listed.set_address(address_text(symbol.address));
  }
  described.set_import_count(image.imports.size());
  described.set_export_count(image.exports.size());
  described.set_functions(binary.code().size());
  described.set_overlay_size(image.overlay.size());
  const std::vector<std::string> signs = native::signs_of_packing(image);
  for (const std::string& sign : first(signs, kMaxSigns)) described.add_packing(clean(sign));
  return described;
}

pb::CodeStats count_code(LoadedBinary& binary) {
  const native::CallGraph& graph = binary.graph();
  pb::CodeStats stats;
  stats.set_methods(binary.code().size());
  stats.set_call_sites(graph.edges().size() + graph.import_uses().size());
  std::uint32_t distinct = 0;
  std::vector<FunctionId> last_caller(binary.code().size(), kNoFunction);
  for (const auto& edge : graph.edges())
    distinct += std::exchange(last_caller[edge.to], edge.from) != edge.from ? 1 : 0;
  last_caller.assign(binary.image().imports.size(), kNoFunction);
  for (const auto& use : graph.import_uses()) {
    FunctionId& last = last_caller[use.import - binary.image().imports.data()];
    distinct += std::exchange(last, use.at.function) != use.at.function ? 1 : 0;
  }
  stats.set_call_edges(distinct);
  return stats;
}

void note_gaps(LoadedBinary& binary, const pb::Binary& described, Notes& notes) {
  const native::Image& image = binary.image();
  const std::string& file = binary.file();
  const auto unread = [&](std::string_view kind, const std::string& reason) {
    (notes.*(file.empty() ? &Notes::major_gap : &Notes::gap))(kind, file, reason);
  };
  if (!described.packing().empty())
    notes.major_gap("packed-binary", file, "it looks packed: " + described.packing(0));
  for (const std::string& damage : image.damage) notes.quirk("native/damaged-table", file, damage);
  const auto has = [&](std::string_view trait) {
    return std::ranges::count(described.traits(), trait) > 0;
  };
  if (!image.unread_logic.empty()) {
    unread("unread-binary", image.unread_logic);
  } else if (has("Go")) {
    unread("unread-binary", "it is written in Go, whose runtime hides which system calls it makes");
  } else if (image.arch == native::Arch::kOther) {
    unread("unread-binary",
           fmt::format("{} code cannot be disassembled, so only its strings were read",
                       image.machine));
  } else if (binary.code().unread_bytes() > 0) {
    unread("limit", fmt::format("the last {} bytes of its code were not read",
                                binary.code().unread_bytes()));
  } else if (binary.is_static_and_stripped()) {
    unread("unread-binary",
           "it is linked statically and stripped, so most calls of its C library have no name");
  } else if (image.kind == "program" && image.imports.empty() && binary.api_uses().empty()) {
    unread("unread-binary", "it imports nothing, and none of its system calls was recognised");
  }
}

}  // namespace tripod::binary
