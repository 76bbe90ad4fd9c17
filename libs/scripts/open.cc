#include "scripts/open.h"

#include <fmt/format.h>

#include <algorithm>

#include "apk/file_type.h"
#include "base/byte_reader.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

constexpr std::size_t kHeadBytes = 64;
constexpr std::size_t kLeastRun = 4;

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

// Every version of Lua and LuaJIT keeps its constants as plain text, each after its length.
void read_lua_bytecode(Script& script) {
  const std::string_view all = as_text(script.bytes());
  const bool is_jit = all[2] == 'J';
  script.set_format(is_jit ? "LuaJIT bytecode" : "Lua bytecode");
  const auto is_text = [](char c) { return c >= ' ' && c != 0x7f; };
  for (std::size_t at = 5, run_end = 0; at < all.size(); ++at) {
    // In LuaJIT nothing ends a string, and its length, plus 5, may itself look like text.
    ByteReader reader(script.bytes(), at - (is_jit ? 1 : 0));
    const std::uint32_t size = is_jit ? reader.uleb128() - 5 : 0;
    const std::size_t start = reader.offset();
    if (start >= run_end)
      run_end = std::find_if_not(all.begin() + start, all.end(), is_text) - all.begin();
    const std::string_view text = all.substr(start, is_jit ? size : run_end - start);
    if (text.size() < std::max<std::size_t>(kLeastRun, size) || start + text.size() > run_end)
      continue;
    script.add_row("strings", script.intern(text), start, Role::kValue);
    at = start + text.size();
  }
}

void read_text(Script& script, std::string_view name, std::string_view type) {
  Source source{as_text(script.bytes())};
  script.set_format(name.ends_with(".json") ? "JSON" : "JavaScript");
  if (type == "html" || type == "xml" || name.ends_with(".html")) {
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
  if (file.is_native() || type == "assembly")
    return script.format().empty() ? read_assemblies(script) : Result<>();
  if (type == "lua") {
    read_lua_bytecode(script);
  } else if (type == "text" || type == "json" || type == "html" || type == "xml" ||
             type == "script" || type == "empty") {
    read_text(script, name, type);
  } else {
    script.set_format("unknown");
    return fail("it is encrypted, compressed, or of an unknown format");
  }
  return {};
}

}  // namespace

std::unique_ptr<Script> open(std::string_view name, Buffer content) {
  const apk::FileType type =
      apk::file_type(content.bytes().first(std::min(content.size(), kHeadBytes)));
  auto script = std::make_unique<Script>(std::move(content));
  if (const Result<> whole = read(*script, name, type); !whole)
    script->set_problem(whole.error().message);
  return script->format().empty() ? nullptr : std::move(script);
}

}  // namespace tripod::scripts
