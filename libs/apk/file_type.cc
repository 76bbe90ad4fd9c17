#include "apk/file_type.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/ascii.h"
#include "base/lower_case.h"
#include "base/trim.h"

namespace tripod::apk {
namespace {

using std::string_view_literals::operator""sv;

struct Magic {
  std::string_view bytes;
  FileType type;
  std::size_t offset = 0;
};

constexpr FileType kImage{"image", "an image"};
constexpr FileType kMedia{"media", "a sound or a video"};
constexpr FileType kFont{"font", "a font"};
constexpr FileType kMachO{"macho", "a macOS or iOS program"};
constexpr FileType kOptimised{"odex", "code optimised for one device (ODEX, VDEX or compact DEX)"};

constexpr auto kMagics = std::to_array<Magic>({
    {"PK\3\4", {"zip", "a ZIP archive"}},
    {"PK\5\6", {"zip", "an empty ZIP archive"}},
    {"\3\0\x08\0"sv, {"xml", "a compiled Android XML file"}},
    {"\2\0\x0c\0"sv, {"resources", "an Android resource table"}},
    {"\177ELF", {"elf", "a Linux or Android native program (ELF)"}},
    {"\x89PNG", kImage},
    {"\xff\xd8\xff", kImage},
    {"GIF8", kImage},
    {"WEBP", kImage, 8},
    {"dey\n", kOptimised},
    {"vdex", kOptimised},
    {"cdex", kOptimised},
    {"MZ", {"pe", "a Windows program"}},
    {"L\0\0\0\1\x14\2\0"sv, {"lnk", "a Windows shortcut"}},
    {"\xcf\xfa\xed\xfe", kMachO},
    {"\xce\xfa\xed\xfe", kMachO},
    {"\xfe\xed\xfa\xce", kMachO},
    {"\xfe\xed\xfa\xcf", kMachO},
    {"\xca\xfe\xba\xbf\0\0\0"sv, kMachO},
    {"\xca\xfe\xba\xbe\0\0\0"sv, kMachO},
    {"\xca\xfe\xba\xbe", {"class", "a Java class file"}},
    {"\xc6\x1f\xbc\x03\xc1\x03\x19\x1f", {"hermes", "Hermes bytecode"}},
    {"\xe5\xd1\x0b\xfb", {"ram", "a React Native RAM bundle"}},
    {"\x90\xab\xcd\xef", {"dill", "Dart kernel code"}},
    {"\xaf\x1b\xb1\xfa", {"il2cpp", "Unity IL2CPP metadata"}},
    {"XALZ", {"assembly", "a compressed .NET assembly"}},
    {"XABA", {"assembly", "a store of .NET assemblies"}},
    {"\0asm"sv, {"wasm", "a WebAssembly module"}},
    {"\x1bLua", {"lua", "Lua bytecode"}},
    {"\x1bLJ", {"lua", "Lua bytecode"}},
    {"%PDF-", {"pdf", "a PDF document"}},
    {"{\\rtf", {"office", "an RTF document"}},
    {"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", {"office", "an Office document or a Windows installer"}},
    {"SQLite format 3", {"sqlite", "an SQLite database"}},
    {"\x1f\x8b\x08", {"gzip", "a gzip archive; unpack it first"}},
    {"BZh", {"bzip2", "a bzip2 archive; unpack it first"}},
    {"\3757zXZ", {"xz", "an xz archive; unpack it first"}},
    {"\x28\xb5\x2f\xfd", {"zstd", "a Zstandard archive; unpack it first"}},
    {"7z\xbc\xaf\x27\x1c", {"7z", "a 7-Zip archive; unpack it first"}},
    {"Rar!\x1a\x07", {"rar", "a RAR archive; unpack it first"}},
    {"MSCF\0"sv, {"cab", "a Windows cabinet archive"}},
    {"OggS", kMedia},
    {"ID3", kMedia},
    {"RIFF", kMedia},
    {"fLaC", kMedia},
    {"MThd", kMedia},
    {"ftyp", kMedia, 4},
    {"\x1a\x45\xdf\xa3", kMedia},
    {"\0\1\0\0\0"sv, kFont},
    {"OTTO", kFont},
    {"ttcf", kFont},
    {"wOF", kFont},
    {"#!", {"script", "a script"}},
});

bool is_dex(std::string_view head) {
  return head.size() >= 8 && head.starts_with("dex\n") &&
         std::ranges::all_of(head.substr(4, 3), is_digit) && head[7] == '\0';
}

FileType text_type(std::string_view text) {
  text = trim(text);
  if (text.starts_with('{') || text.starts_with("[{") || text.starts_with("[\"")) {
    return {"json", "a JSON document"};
  }
  if (!text.starts_with('<')) return {"text", "a text file"};
  const std::string lower = lower_case(text);
  for (const char* tag : {"html", "<head", "<body", "<title", "<script", "<meta", "<h1"}) {
    if (lower.find(tag) != std::string::npos) return {"html", "an HTML page"};
  }
  return {"xml", "an XML document"};
}

}  // namespace

FileType file_type(Bytes head) {
  const std::string_view start = as_text(head);
  if (start.empty()) return {"empty", "an empty file"};
  if (is_dex(start)) return {"dex", "a DEX file"};
  for (const Magic& magic : kMagics) {
    if (magic.offset < start.size() && start.substr(magic.offset).starts_with(magic.bytes)) {
      return magic.type;
    }
  }
  const auto is_text = [](std::uint8_t c) {
    return c >= ' ' ? c < 0xf8 : c == '\t' || c == '\n' || c == '\r';
  };
  return std::ranges::all_of(head, is_text) ? text_type(start)
                                            : FileType{"data", "data of an unknown type"};
}

}  // namespace tripod::apk
