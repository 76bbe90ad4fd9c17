// Strings that code hides behind a decoder.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "program/hierarchy.h"

namespace tripod::flow {

struct DecodedString {
  program::MethodId method;
  // Of the instruction that makes the string, as program::Values names it: the call that returns
  // it, the read that fetches it, or the new-instance of `new String(...)`.
  std::uint32_t offset;
  program::MethodId decoder;  // `method` itself if the decoding is done in line.
  std::string text;           // Valid UTF-8.
};

class DecodedStrings {
 public:
  // Evaluates decoders that are called with constant arguments. Running out of budget is a gap.
  static DecodedStrings find(const program::Hierarchy& hierarchy, Notes& notes);

  // Ordered by method and offset.
  std::span<const DecodedString> all() const { return strings_; }
  const DecodedString* at(program::MethodId method, std::uint32_t offset) const;

 private:
  std::vector<DecodedString> strings_;
};

}  // namespace tripod::flow
