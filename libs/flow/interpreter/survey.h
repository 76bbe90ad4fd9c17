// Runs a method whose parameters are unknown, to learn which of its strings never vary.
#pragma once

#include <set>

#include "flow/decoded_strings.h"
#include "flow/interpreter/machine.h"

namespace tripod::flow::interpreter {

// Known branches are followed and known loops run. An unknown branch starts a stretch at each of
// its targets, where the registers keep only what all arrivals agree on; a stretch runs again
// whenever that changes. An instruction has a result if it gave the same one every time.
class Survey {
 public:
  // `decoders` are the methods worth calling on an unknown receiver.
  Survey(Machine& machine, const Members& members, Library& library,
         const std::vector<bool>& decoders, Fields::Scope& scope, const Routine& routine);

  // False if the budget ran out first, and then nothing is known.
  bool run();
  // Those that were hidden, in no order.
  std::vector<DecodedString> strings() const;

 private:
  enum class Reach : std::uint8_t { kNone, kLive, kDead };

  bool settle();
  bool run_stretch(std::uint32_t at);
  bool arrive(std::uint32_t at, bool by_exception);
  bool leave_by(std::uint32_t at, bool by_exception);
  bool step(std::uint32_t at);
  bool step_call(std::uint32_t at);
  bool step_store(const dex::Instruction& instruction);
  void give_up(const dex::Instruction& instruction);
  void record(std::uint32_t at, const Value& value);

  Machine& machine_;
  const Members& members_;
  Library& library_;
  const std::vector<bool>& decoders_;
  Fields::Scope& scope_;
  const program::ControlFlow& flow_;
  Frame frame_;
  std::map<std::uint32_t, std::vector<Value>> starts_;
  std::set<std::uint32_t> pending_;
  std::vector<Reach> reach_;                   // By instruction.
  std::vector<std::optional<Value>> results_;  // By instruction.
};

}  // namespace tripod::flow::interpreter
