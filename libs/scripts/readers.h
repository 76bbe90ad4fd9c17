// The reader of each format. One that fails keeps what it had read.
#pragma once

#include "base/result.h"
#include "scripts/script.h"

namespace tripod::scripts {

enum class Syntax : std::uint8_t { kJavaScript, kHtml, kLua, kDart };

// Text that lies within the script's bytes.
struct Source {
  std::string_view text;
  Syntax syntax = Syntax::kJavaScript;
  std::string label = "text";
  bool library = false;
};

// Cuts it into parts, and adds its string literals and the names of the members that it uses.
void add_source(Script& script, const Source& source);

Result<> read_hermes(Script& script);
Result<> read_dart_kernel(Script& script);
Result<> read_il2cpp(Script& script);
void read_lua_bytecode(Script& script);
// These search the file, and leave the format empty if it holds no such thing.
Result<> read_dart_snapshots(Script& script);
Result<> read_assemblies(Script& script);

// Adds one PE file, which starts `image` and lives as long as the script. False if it has no .NET
// metadata.
Result<bool> add_assembly(Script& script, Bytes image);

// Whether a .NET assembly of this name comes with the runtime or with Unity.
bool is_runtime_assembly(std::string_view name);

}  // namespace tripod::scripts
