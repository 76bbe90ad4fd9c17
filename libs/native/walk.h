// One trace of one function: walk.cc moves values, and walk_calls.cc handles calls.
#pragma once

#include "native/tracer.h"

namespace tripod::native {

class Walk {
 public:
  Walk(Tracer& tracer, FunctionId function, std::span<const Instruction> instructions,
       bool follows_calls);

  Trace run(Context context, bool from_start) &&;

 private:
  using Arguments = std::array<Value, kArguments>;
  struct Block {
    std::optional<State> entry;
    bool is_pending = false;
  };

  // walk.cc
  State first_state(Context context, bool from_start);
  Value parameter(std::uint32_t position, Context context);
  // The position of the instruction at `address`.
  std::optional<std::size_t> find(std::optional<Address> address) const;
  bool is_padding(std::size_t first) const;
  void run_block(std::size_t first);
  void flow_to(std::size_t first, const State& state);
  void leave();
  Value place_of(const Operand& operand) const;
  Value load(const Value& place, std::size_t size) const;
  Value read(const Operand& operand) const;
  Value add(Value one, Value other) const;
  Value compute(const Step& step) const;
  void apply(const Step& step);
  void notice(Value& value);

  // walk_calls.cc
  Value argument(std::uint32_t position, bool is_tail) const;
  // Returns whether the target was known.
  bool call(const Value& target, bool is_tail);
  void system_call();
  Value call_api(std::string_view api, const Arguments& arguments, bool is_tail);
  Origins gather(const Model& model, const Arguments& arguments, bool is_tail) const;
  Value call_function(FunctionId callee, const Arguments& arguments);
  void note_arguments(const Arguments& arguments, std::uint32_t count);
  void end_call(const Value& result);
  Origins add_origin(Origin origin);
  // `origins`, having passed the present instruction and then `further`.
  Origins extend(Origins origins, std::span<const Point> further = {});
  // A socket that is stored in a global variable is found again wherever that is read.
  void keep_socket(const Value& place, const Value& value);
  Origins kept_socket(const Value& place);
  void add_sinks(std::string_view capability, Origins origins, std::span<const Point> further = {});

  Point here() const { return {function_, instructions_[at_].address}; }
  Trace::Note& note() { return trace_.notes[instructions_[at_].address]; }

  Tracer& tracer_;
  const CodeMap& code_;
  const Image& image_;
  const Convention& convention_;
  FunctionId function_;
  std::span<const Instruction> instructions_;
  bool follows_calls_;
  std::map<std::size_t, Block> blocks_;  // By their first instruction.
  std::optional<State> at_switch_;       // At the last jump to a place that is not known.
  State state_;
  std::size_t at_ = 0;
  // Since the last call: a bit for each register that was set, and how many words were pushed.
  std::uint64_t fresh_registers_ = 0;
  std::uint32_t pushes_ = 0;
  Trace trace_;
};

}  // namespace tripod::native
