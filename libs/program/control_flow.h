// A method's instructions, decoded, checked and cut into basic blocks.
#pragma once

#include "dex/instruction.h"
#include "program/program.h"

namespace tripod::program {

struct Edge {
  enum class Kind : std::uint8_t {
    kNext,       // Falls through, also from an `if` that is not taken and a switch with no match.
    kJump,       // A goto, or an `if` that is taken.
    kCase,       // `key` is the case's.
    kException,  // `caught` is the handler's type, or none if it catches everything.
  };
  std::uint32_t from;
  std::uint32_t to;
  Kind kind;
  std::int32_t key = 0;
  TypeId caught;
};

// Inside a try, an instruction that can throw ends its block, so an exception edge leaves from just
// before the block's last instruction takes effect.
struct Block {
  std::uint32_t first;  // Indexes into ControlFlow::instructions().
  std::uint32_t end;
};

// Every register, branch target and handler in it is known to be valid.
class ControlFlow {
 public:
  // An error for code that Android's verifier would refuse on its shape.
  static Result<ControlFlow> build(const Body& body);

  // In offset order, with dead code and payloads.
  std::span<const dex::Instruction> instructions() const { return instructions_; }
  // The index of the instruction that starts at `offset`, if one does.
  std::optional<std::uint32_t> index_at(std::uint32_t offset) const;

  // In offset order; the first is the entry. Dead blocks are listed, and have no edges.
  std::span<const Block> blocks() const { return blocks_; }
  std::uint32_t block_of(std::uint32_t instruction) const { return block_of_[instruction]; }
  bool is_live(std::uint32_t block) const { return block == 0 || !edges_to_[block].empty(); }
  // Exception edges come last, in the order that their handlers are tried.
  std::span<const Edge> edges_from(std::uint32_t block) const { return edges_from_[block]; }
  std::span<const Edge> edges_to(std::uint32_t block) const { return edges_to_[block]; }

 private:
  friend class ControlFlowBuilder;

  std::vector<dex::Instruction> instructions_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> block_of_;
  Lists<Edge> edges_from_;
  Lists<Edge> edges_to_;
};

}  // namespace tripod::program
