#include "native/packing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tripod::native {
namespace {

constexpr std::size_t kPieces = 64;
constexpr std::size_t kPieceBytes = 256;
// Machine code stays below 6.9, and Thumb below 7.2.
constexpr double kCompressed = 7.4;
constexpr std::size_t kLeastCompressedBytes = 1024;
constexpr std::size_t kLeastPayloadBytes = 16 << 10;

struct Packer {
  std::string_view section;  // How its name begins.
  std::string_view name;
};

constexpr auto kPackers = std::to_array<Packer>({
    {"UPX", "UPX"},
    {"__XHDR", "UPX"},
    {".aspack", "ASPack"},
    {".MPRESS", "MPRESS"},
    {".petite", "Petite"},
    {".themida", "Themida"},
    {".winlice", "Themida"},
    {".vmp0", "VMProtect"},
    {".vmp1", "VMProtect"},
    {".enigma", "Enigma"},
    {".nsp0", "NsPack"},
    {"PEC2", "PECompact"},
    {"pec1", "PECompact"},
    {".RLPack", "RLPack"},
    {"kkrunchy", "kkrunchy"},
});

// The functions without which a program cannot make its own data into code, or into a process.
constexpr auto kUnpacking = std::to_array<std::string_view>(
    {"mprotect", "_mprotect", "memfd_create", "fexecve", "VirtualAlloc", "VirtualProtect",
     "VirtualAllocEx", "NtAllocateVirtualMemory", "NtProtectVirtualMemory",
     "_NSCreateObjectFileImageFromMemory"});

bool is_compressed(Bytes bytes, std::size_t least) {
  return bytes.size() >= least && entropy(bytes) > kCompressed;
}

std::string label(const Region& region) {
  return region.name.empty() ? fmt::format("the segment at {:#x}", region.address)
                             : fmt::format("the section {}", region.name);
}

void add_names(const Image& image, std::vector<std::string>& signs) {
  for (const Region& section : image.sections) {
    for (const Packer& packer : kPackers) {
      if (!section.name.starts_with(packer.section)) continue;
      return signs.push_back(
          fmt::format("{} is named as {} names it", label(section), packer.name));
    }
  }
  const std::string_view text = as_text(image.file);
  const std::string_view tail = text.substr(text.size() - std::min<std::size_t>(text.size(), 64));
  if (text.substr(0, 1024).find("UPX!") != text.npos || tail.find("UPX!") != text.npos)
    signs.emplace_back("it has the header of UPX");
}

void add_code_signs(const Image& image, std::vector<std::string>& signs) {
  std::uint64_t code_bytes = 0;
  for (const Region& code : image.code) code_bytes += code.content.size();
  for (const Region& code : image.code) {
    const bool matters = code.content.size() * 4 >= code_bytes;
    if (!matters || !is_compressed(code.content, kLeastCompressedBytes)) continue;
    signs.push_back(
        fmt::format("{} is executable and looks compressed or encrypted (entropy {:.1f})",
                    label(code), entropy(code.content)));
  }
  const Region* first = image.entry ? image.region_at(image.code_address(*image.entry)) : nullptr;
  if (image.entry && first == nullptr && image.kind == "program")
    signs.emplace_back("its entry point is not in the file");
  if (first != nullptr && first->writable && image.kind == "program")
    signs.push_back(fmt::format("its entry point is in {}, which is writable", label(*first)));
  if (image.format != Format::kPe) return;
  const auto hollow = std::ranges::find_if(image.sections, [&](const Region& section) {
    return section.executable && section.writable && section.content.empty() &&
           section.size >= 4096 && section.name != ".textbss";
  });
  if (hollow != image.sections.end())
    signs.push_back(label(*hollow) + " is executable, and empty until it runs");
}

void add_payload_signs(const Image& image, std::vector<std::string>& signs) {
  const auto dominates = [&](Bytes bytes) {
    return bytes.size() * 5 > image.file.size() * 2 && is_compressed(bytes, kLeastPayloadBytes);
  };
  if (dominates(image.overlay)) {
    signs.emplace_back(
        "much of the file is compressed or encrypted data after the program, as in an installer");
  }
  const bool can_unpack = (image.kind == "program" && image.imports.size() < 8) ||
                          std::ranges::any_of(image.imports, [](const Import& import) {
                            return std::ranges::count(kUnpacking, import.name) > 0;
                          });
  for (const Region& data : image.data) {
    if (!can_unpack || data.executable || !dominates(data.content)) continue;
    signs.push_back(
        fmt::format("{} is much of the file and looks compressed or encrypted", label(data)));
  }
}

}  // namespace

double entropy(Bytes bytes) {
  std::array<std::uint32_t, 256> counts{};
  const auto count = [&](Bytes piece) {
    for (const std::uint8_t byte : piece) ++counts[byte];
  };
  const std::size_t total = std::min(bytes.size(), kPieces * kPieceBytes);
  if (total == bytes.size()) {
    count(bytes);
  } else {
    for (std::size_t i = 0; i < kPieces; ++i)
      count(bytes.subspan(bytes.size() / kPieces * i, kPieceBytes));
  }
  double sum = 0;
  for (const std::uint32_t seen : counts) sum += seen > 1 ? seen * std::log2(seen) : 0;
  return total == 0 ? 0 : std::max(0.0, std::log2(total) - sum / total);
}

std::vector<std::string> signs_of_packing(const Image& image) {
  std::vector<std::string> signs;
  add_names(image, signs);
  add_code_signs(image, signs);
  add_payload_signs(image, signs);
  return signs;
}

}  // namespace tripod::native
