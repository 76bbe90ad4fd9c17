// Runs the text of a listing, for methods that compute with integers. It shares nothing with the
// library.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/query.pb.h"

namespace tripod::test {

struct Thrown {
  std::string type;  // A simple name.
};

// What a generated method can touch. Values are integers, or floats that are only compared.
struct World {
  std::vector<std::string> effects;
  std::int32_t field = 0;

  // `mix` changes the field and may throw Odd or Even; `real` may give NaN.
  double call(const std::string& name, double first, double second);
  double read();
  void write(double value);
};

// A Java operator on ints, a comparison, or cmpl or cmpg.
double operate(std::string_view symbol, double left, double right);

// What the method returns. It may throw Thrown, and throws std::runtime_error for text that it
// cannot run or that does not end.
double run_text(const pb::MethodCode& code, World& world, std::int32_t first, std::int32_t second);

}  // namespace tripod::test
