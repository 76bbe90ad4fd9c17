// Follows constants and data through functions. docs/architecture.md describes the method.
#pragma once

#include <map>
#include <set>

#include "native/call_graph.h"
#include "native/convention.h"
#include "native/decoder.h"
#include "native/models.h"
#include "native/state.h"

namespace tripod::native {

// How many of a call's arguments are followed. Those of Convention::hidden come after
// kPlainArguments.
inline constexpr std::uint32_t kPlainArguments = 12;
inline constexpr std::uint32_t kArguments = kPlainArguments + 3;

// What a caller brings. The masks have a bit for each parameter.
struct Context {
  std::uint16_t followed = 0;
  std::uint16_t sockets = 0;
  std::uint16_t envs = 0;
  friend auto operator<=>(const Context&, const Context&) = default;
};

// Where some data came from, and by which calls.
struct Origin {
  std::string_view source;  // A capability; empty for a parameter.
  std::uint32_t parameter = 0;
  std::vector<Point> path;  // For a source, it starts there.
};

struct Trace {
  // What one instruction was seen to do.
  struct Note {
    bool is_call = false;
    std::string_view api;  // What it calls or takes the address of, if that has a name outside.
    FunctionId callee = kNoFunction;
    std::optional<Address> text;                       // A string that it names.
    std::map<std::uint32_t, std::uint64_t> constants;  // Arguments, by position.
    std::vector<Address> table;                        // See Tracer::kTableWords.
  };
  struct Sink {
    std::string_view capability;
    Origin origin;  // Its path ends at the sink.
  };

  std::map<Address, Note> notes;
  std::vector<Origin> origins;
  std::vector<Sink> sinks;
  Origins returned = 0;
  std::array<Origins, kArguments> written{};  // Into what each parameter points to.
};

// Each function is decoded once, and traced once for each Context. Not for sharing between threads.
class Tracer {
 public:
  // How many words are noted of a table on the stack that is passed to RegisterNatives.
  static constexpr std::size_t kTableWords = 96;

  // `steps` bounds all of its work: a step is one instruction, decoded or traced once.
  Tracer(const CodeMap& code, const Models& models, std::int64_t steps);

  // The strings that are sources, by the address of their start.
  void set_sources(std::map<Address, std::pair<Address, std::string_view>> by_start) {
    sources_ = std::move(by_start);
  }
  // A function that may bring data of its own, so a call to it is always followed.
  void set_interesting(FunctionId function) { interesting_[function] = true; }
  // A function of the image that is known to be `api`, as in a static C library.
  void set_api(FunctionId function, std::string_view api) { apis_[function] = api; }
  const auto& apis() const { return apis_; }
  std::string_view api_of(FunctionId function) const;
  std::string_view api_of(const Import& import) const;

  // Follows data into and out of callees. Null if the steps ran out, or the function is too large.
  const Trace* follow(FunctionId function, Context context = {});
  // Follows `functions` to learn in which global variables they keep sockets, so that later traces
  // know what is read from those. Returns whether there are any.
  bool find_socket_variables(const std::set<FunctionId>& functions);
  // Looks at `instructions` alone, which are a whole function if `is_whole`. It takes no steps.
  Trace glance(FunctionId function, std::span<const Instruction> instructions, bool is_whole,
               Context context = {});

  std::vector<Instruction> decode(FunctionId function) {
    return decode(function, code_.body(function));
  }
  std::vector<Instruction> decode(FunctionId function, const Region& part);
  // The instructions that lead up to `point` and a few after it. Empty if none starts within a byte
  // of it.
  std::vector<Instruction> decode_around(Point point);

  // Whether some function went unread.
  bool is_cut_short() const { return is_cut_short_; }

 private:
  friend class Walk;

  const CodeMap& code_;
  const Models& models_;
  const Convention convention_;
  Decoder decoder_;
  std::int64_t steps_;
  int depth_ = 0;
  bool is_cut_short_ = false;
  std::map<Address, std::pair<Address, std::string_view>> sources_;  // Its end, and its capability.
  std::map<Address, Origin> socket_variables_;
  std::vector<bool> interesting_;
  std::map<FunctionId, std::string_view> apis_;
  std::map<FunctionId, std::vector<Instruction>> decoded_;
  std::map<std::pair<FunctionId, Context>, std::optional<Trace>> traces_;
};

}  // namespace tripod::native
