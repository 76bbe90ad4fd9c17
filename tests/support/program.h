// Programs assembled from smali, for tests of the analyses.
#pragma once

#include "program/program.h"
#include "support/fixtures.h"

namespace tripod::test {

// A Program together with the bytes that it views and the notes that reading it left.
class LoadedProgram {
 public:
  explicit LoadedProgram(std::vector<std::string> dex_files)
      : bytes_(std::move(dex_files)), program_(inputs(), notes_) {}

  const program::Program& program() const { return program_; }
  Notes& notes() { return notes_; }

  // The first defined method whose name, Lpkg/Class;->name(I)V, holds `part`.
  program::MethodId method(std::string_view part) const {
    for (program::MethodId id{0}; id.value < program_.method_count(); ++id.value) {
      const bool defined = program_.definition(id) != nullptr;
      if (defined && program_.method_name(id).find(part) != std::string::npos) return id;
    }
    throw std::runtime_error("no method " + std::string(part));
  }

 private:
  std::vector<program::DexInput> inputs() const {
    std::vector<program::DexInput> inputs;
    inputs.reserve(bytes_.size());
    for (const std::string& bytes : bytes_) {
      inputs.push_back({fmt::format("{}.dex", inputs.size() + 1), Buffer::borrow(as_bytes(bytes))});
    }
    return inputs;
  }

  std::vector<std::string> bytes_;
  Notes notes_;
  program::Program program_;
};

inline LoadedProgram load(const std::string& smali) { return LoadedProgram({assemble(smali)}); }

}  // namespace tripod::test
