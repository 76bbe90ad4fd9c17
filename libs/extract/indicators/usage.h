// What code does with a string: followed forwards through concatenations, fields and calls.
#pragma once

#include <map>
#include <set>

#include "flow/interpreter/members.h"
#include "program/values.h"

namespace tripod::extract {

struct Usage {
  bool connected = false;  // It is a host, or the start of a URL, that code connects to.
  bool dialled = false;    // It is a number that code calls or sends messages to.
  bool sent = false;       // It is in an SMS or a shell command.
  bool named = false;      // It is a key, a namespace, or part of a message for developers.
  bool other = false;      // It goes anywhere else, or could not be followed to its end.
  int port = 0;            // That a connection to it is given as a constant.
};

// All of its searches share one budget of steps.
class UsageFinder {
 public:
  explicit UsageFinder(const program::Hierarchy& hierarchy);

  // Of the string that the instruction at `offset` yields. With `until_other`, the search ends as
  // soon as Usage::other is set.
  Usage find(program::MethodId method, std::uint32_t offset, bool until_other);
  bool is_exhausted() const { return steps_ < 0; }

 private:
  // Where the string stands in the text that holds it.
  enum class Place : std::uint8_t { kFirst, kAfterScheme, kAfterTel, kInside };
  struct Node {
    program::MethodId method;
    program::Value value;
    Place place;
    friend auto operator<=>(const Node&, const Node&) = default;
  };

  const program::Values* values_of(program::MethodId method);
  void add(Node node);
  void add_site(program::Site site, Place place);
  void add_sites(std::span<const program::Site> sites, Place place);
  void add_origins(const Node& node, program::Operand operand, Place place);
  void follow(const Node& node, program::Operand use);
  void follow_call(const Node& node, program::Operand use);
  void follow_into_app(const Node& node, program::Operand use, program::MethodId callee);
  bool follow_known_api(const Node& node, program::Operand use, program::MethodId callee);
  Place place_after(const Node& node, program::Operand before) const;
  Place place_in_builder(const Node& node, std::uint32_t append) const;
  bool spend(std::int64_t steps);

  const program::Program& program_;
  flow::interpreter::Members members_;
  std::map<program::MethodId, Result<program::Values>> values_;
  const program::Values* current_ = nullptr;  // Of the node that is being followed.
  std::int64_t steps_;
  std::int64_t steps_for_search_ = 0;
  std::set<Node> seen_;
  std::vector<Node> pending_;
  Usage usage_;
};

}  // namespace tripod::extract
