// SHA-256, as 64 lower-case hex digits.
#pragma once

#include <memory>
#include <string>

#include "base/bytes.h"

struct SHA256state_st;

namespace tripod {

class Sha256 {
 public:
  Sha256();
  ~Sha256();

  void add(Bytes bytes);
  std::string finish();

 private:
  std::unique_ptr<SHA256state_st> state_;
};

std::string sha256(Bytes bytes);

}  // namespace tripod
