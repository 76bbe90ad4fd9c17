// Smali in, text out.
#pragma once

#include "listing/styles.h"
#include "support/program.h"

namespace tripod::test {

// The class app.Probe around one method, given from its `.method` line's words to its last
// instruction.
inline std::string probe(const std::string& method) {
  return ".class Lapp/Probe;\n.super Lapp/Base;\n.method " + method + "\n.end method\n";
}

// The declaration and the indented lines, each after a line break, with no offsets.
inline std::string text_of(const pb::MethodCode& code) {
  std::string text = "\n" + code.declaration() + code.problem();
  for (const pb::CodeLine& line : code.lines()) {
    text += "\n" + std::string(2 * (line.depth() + 1), ' ') + line.text();
  }
  return text;
}

inline program::ControlFlow flow_of(const program::Program& program, program::MethodId method) {
  return must(program::ControlFlow::build(*program.body(method)));
}

}  // namespace tripod::test
