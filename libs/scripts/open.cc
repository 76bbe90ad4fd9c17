#include "scripts/open.h"

#include <fmt/format.h>

#include <algorithm>

#include "apk/file_type.h"
#include "base/byte_reader.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

constexpr std::size_t kHeadBytes = 64;
// In ciphertext it is one in nine.
constexpr std::size_t kBytesForControl = 20;

// Metro's indexed form: a table of modules, the code that starts the app, and then the modules.
Result<> read_ram_bundle(Script& script) {
  ByteReader file(script.bytes(), 4);
  // Beside modules in files of their own lies one that holds only the magic number.
  script.set_format(file.remaining() == 0 ? "the mark of a RAM bundle" : "RAM bundle");
  if (file.remaining() == 0) return {};
  const std::uint32_t count = file.u32();
  const std::uint32_t startup_size = file.u32();
  ByteReader table(file.array(count, 8));
  TRIPOD_TRY(file.check("the table of modules"));
  const auto add = [&](std::uint64_t offset, std::uint32_t size, std::string label) -> Result<> {
    ByteReader module(script.bytes(), file.offset() + offset);
    std::string_view text = as_text(module.take(size));
    if (text.ends_with('\0')) text.remove_suffix(1);
    add_source(script, {.text = text, .label = std::move(label)});
    return module.check("a module");
  };
  TRIPOD_TRY(add(0, startup_size, "startup"));
  for (std::uint32_t id = 0; id < count; ++id) {
    const std::uint32_t offset = table.u32();
    if (const std::uint32_t size = table.u32())
      TRIPOD_TRY(add(offset, size, fmt::format("module{}", id)));
  }
  return {};
}

// An engine runs a script whatever its first bytes resemble.
bool is_mostly_text(Bytes bytes) {
  const std::size_t controls = std::ranges::count_if(
      bytes, [](std::uint8_t c) { return c < ' ' && (c < '\t' || c > '\r'); });
  return controls * kBytesForControl <= bytes.size();
}

// A browser reads UTF-16 too, if it is marked.
Buffer narrowed(Buffer content) {
  if (!as_text(content.bytes()).starts_with("\xff\xfe")) return content;
  const std::string text = from_units(content.bytes().subspan(2), 2);
  Result<Buffer> narrow = Buffer::allocate(text.size());
  if (!narrow) return content;
  std::ranges::copy(text, narrow->writable().begin());
  return *std::move(narrow);
}

void read_text(Script& script, std::string_view name, std::string_view type) {
  Source source{as_text(script.bytes())};
  script.set_format(name.ends_with(".json") ? "JSON" : "JavaScript");
  if (type == "html" || type == "xml" || name.ends_with(".html") || name.ends_with(".htm")) {
    source.syntax = Syntax::kHtml;
    script.set_format("HTML");
  } else if (name.ends_with(".lua") || name.ends_with(".luac")) {
    source.syntax = Syntax::kLua;
    script.set_format("Lua");
  }
  add_source(script, source);
}

Result<> read(Script& script, std::string_view name, apk::FileType file) {
  const std::string_view type = file.name;
  if (type == "hermes") return read_hermes(script);
  if (type == "ram") return read_ram_bundle(script);
  if (type == "dill") return read_dart_kernel(script);
  if (type == "il2cpp") return read_il2cpp(script);
  if (type == "elf") TRIPOD_TRY(read_dart_snapshots(script));
  if (!script.format().empty()) return {};
  if (type == "lua") {
    read_lua_bytecode(script);
    return {};
  }
  const bool is_program = file.is_native() || type == "assembly";
  Result<> assemblies = is_program ? read_assemblies(script) : Result<>();
  if (!script.format().empty() || type == "elf") return assemblies;
  const bool starts_as_text = type == "text" || type == "json" || type == "html" || type == "xml";
  if ((starts_as_text && !as_text(script.bytes()).starts_with('\3')) ||
      is_mostly_text(script.bytes())) {
    read_text(script, name, type);
    return {};
  }
  if (is_program) return assemblies;
  script.set_format("unknown");
  return fail("it is encrypted, compressed, or of an unknown format");
}

}  // namespace

std::unique_ptr<Script> open(std::string_view name, Buffer content) {
  content = narrowed(std::move(content));
  const apk::FileType type =
      apk::file_type(content.bytes().first(std::min(content.size(), kHeadBytes)));
  auto script = std::make_unique<Script>(std::move(content));
  if (const Result<> whole = read(*script, name, type); !whole)
    script->set_problem(whole.error().message);
  return script->format().empty() ? nullptr : std::move(script);
}

}  // namespace tripod::scripts
