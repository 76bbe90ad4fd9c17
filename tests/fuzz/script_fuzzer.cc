// Every script format, and the listing of what was read. Text is read as each language.
#include "base/text.h"
#include "fuzz/fuzzer.h"
#include "scripts/open.h"

void tripod::fuzz(const Buffer& input) {
  constexpr std::size_t kListedParts = 20;
  for (const char* name : {"a.js", "a.lua", "a.html"}) {
    const auto script = scripts::open(name, input);
    if (!script) return;
    const std::span parts = script->parts();
    for (const scripts::Literal& literal : script->literals()) {
      for (const scripts::Place place : literal.uses()) {
        if (place.part >= parts.size()) std::abort();
      }
    }
    for (const scripts::Part& part : parts.first(std::min(parts.size(), kListedParts))) {
      if (to_utf8(part.label) != part.label) std::abort();
      for (const scripts::Line& line : part.list()) {
        if (to_utf8(line.text) != line.text) std::abort();
      }
    }
    if (script->format() != "JavaScript" && script->format() != "Lua") return;
  }
}
