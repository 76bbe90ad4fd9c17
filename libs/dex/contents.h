// One linear pass over a DEX file's classes and code, into flat arrays.
#pragma once

#include <span>
#include <vector>

#include "dex/dex_file.h"

namespace tripod::dex {

// An instruction that names a method, a field, a string, a type or a call site.
struct Use {
  std::uint32_t offset : 24;
  std::uint32_t opcode : 8;
  std::uint32_t target;  // In the table that the opcode says; known to lie within it.

  Op op() const { return kOpcodes[opcode].op; }
  Table table() const { return kOpcodes[opcode].table; }
};

// A run of elements in one of the arrays of Contents.
struct Run {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <class Array>
  auto of(Array& array) const {
    return std::span(array).subspan(first, count);
  }
};

struct DefinedField {
  std::uint32_t index;
  std::uint32_t access;
};

struct DefinedMethod {
  std::uint32_t index;
  std::uint32_t access;
  std::uint32_t code_offset;  // 0 if it has no code, or none that can be read.
  Run uses;                   // By offset.
};

struct DefinedClass {
  std::uint32_t def_index;
  Run fields;  // The static ones first.
  Run methods;
  bool unverifiable = false;  // It holds a broken method, for which Android refuses all of it.
};

struct BrokenMethod {
  std::uint32_t index;
  std::string problem;
};

struct Contents {
  std::vector<DefinedClass> classes;
  std::vector<DefinedField> fields;
  std::vector<DefinedMethod> methods;
  std::vector<Use> uses;
  std::vector<BrokenMethod> broken;
  std::uint32_t instructions = 0;
};

// A broken class or method costs only itself. Takes time in proportion to the file's size, whatever
// its offsets share.
Contents read_contents(const DexFile& file, Notes& notes);

}  // namespace tripod::dex
