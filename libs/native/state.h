// What is known of registers and memory at one place in a function.
#pragma once

#include <array>

#include "native/instruction.h"

namespace tripod::native {

// A set of positions in Trace::origins, and kSocket.
using Origins = std::uint64_t;
inline constexpr Origins kSocket = Origins{1} << 63;

struct Value {
  enum class Kind : std::uint8_t {
    kUnknown,
    kConstant,
    // Each of these three is `number` bytes into an object.
    kStack,
    kParameter,  // What parameter `id` points to.
    kResult,     // What the call at instruction `id` returned.
    kImport,     // The function at `id` in the imports.
    kLookedUp,   // The function whose name is at `number`, as dlsym gives it.
    // A JNIEnv, its table, and the function at `number` in that.
    kEnv,
    kEnvTable,
    kEnvFunction,
  };
  Kind kind = Kind::kUnknown;
  bool is_exact = true;  // Otherwise it lies somewhere after `number`.
  std::uint32_t id = 0;
  std::uint64_t number = 0;
  Origins origins = 0;  // Of the value, or of what it points to.

  static Value constant(std::uint64_t number) {
    return {.kind = Kind::kConstant, .number = number};
  }
  static Value from(Origins origins) { return {.origins = origins}; }
  bool is_constant() const { return kind == Kind::kConstant && is_exact; }
  bool is_place() const { return kind >= Kind::kConstant && kind <= Kind::kResult; }
  friend bool operator==(const Value&, const Value&) = default;
};

// What holds whichever of the two it was.
Value join(const Value& one, const Value& other);

class State {
 public:
  struct Cell {
    Value::Kind kind;
    std::uint32_t id;
    std::int64_t offset;
    std::uint8_t size;  // 0 for a buffer, whose end is not known.
    Value value;
  };

  std::array<Value, kRegisters> registers;

  // What was last stored exactly there.
  const Value* stored_at(const Value& place) const;
  // The origins of all that a pointer leads to, the pointer's own included.
  Origins contents(const Value& pointer, int depth = 2) const;
  // The origins of what a load of `size` bytes may give.
  Origins overlapping(const Value& place, std::size_t size) const;

  void store(const Value& place, std::size_t size, const Value& value);
  // Adds to what the buffer at `place` holds.
  void fill(const Value& place, Origins origins);

  // Whether that changed it.
  bool absorb(const State& other);
  std::span<const Cell> cells() const { return cells_; }

 private:
  // Those of the same object whose offset from `place` is from `low` to below `high`.
  std::span<const Cell> near(const Value& place, std::int64_t low, std::int64_t high) const;
  Cell* make(const Value& place, std::size_t size);

  std::vector<Cell> cells_;  // Sorted.
};

}  // namespace tripod::native
