// Disassembly, by Capstone.
#pragma once

#include "native/instruction.h"

namespace tripod::native {

// Not for sharing between threads.
class Decoder {
 public:
  // `image` must outlive it.
  explicit Decoder(const Image& image) : image_(image) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  // All of `code`, in order. Bytes that are no instruction, and constants among ARM's, give lines
  // such as ".word 0x1f00". `thumb` matters only on 32-bit ARM.
  std::vector<Instruction> decode(const Region& code, bool thumb);

 private:
  const Image& image_;
  std::size_t handle_ = 0;
};

}  // namespace tripod::native
