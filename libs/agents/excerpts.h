// The code around chosen instructions, fetched through Queries.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "llm/fence.h"
#include "proto/bundle.pb.h"
#include "verdict/verifier.h"

namespace tripod::agents {

// The index of the line that stands for the instruction, if any does.
std::optional<int> line_of(const pb::MethodCode& code, std::uint32_t offset);

// A short method whole; of a long one, the `max_lines` nearest to the offsets in `focus`.
void describe(const pb::MethodCode& code, const std::set<std::uint32_t>& focus,
              std::size_t max_lines, llm::Fence& fence);

// Methods are shown in the order in which they were first named, so name what matters first.
class Excerpts {
 public:
  // Of the methods that are added from now on. See Bundle.origin.
  void set_origin(std::string origin) { origin_ = std::move(origin); }

  void add(const std::string& method, std::uint32_t offset);
  void add(const pb::CodePoint& point) { add(point.method(), point.offset()); }
  template <class Points>
  void add_all(const Points& points) {
    for (const pb::CodePoint& point : points) add(point);
  }

  // For a listing with a line for each instruction, which seldom fits: the method, if it has been
  // added, gets several lines for each that the others get.
  void favour(const std::string& method);

  // Call it once all are added. An Error means that no extractor answered.
  Result<> fetch(const verdict::Ask& ask);
  // Also fetches what the chosen lines and their neighbours hand their work to.
  Result<> follow(const verdict::Ask& ask);

  // What was followed gets only the room that the chosen methods leave.
  llm::Fence show(std::size_t max_bytes) const;

  // A line stands for several instructions. This gives each of them that `items` name the offset
  // that its line is shown with.
  template <class Items>
  void align_all(Items& items) const {
    for (auto& item : items) align(item);
  }

 private:
  struct Wanted {
    std::string origin;
    std::string method;
    std::set<std::uint32_t> offsets;
    pb::MethodCode code;
    bool is_favoured = false;
  };

  std::uint32_t offset_shown(const std::string& method, std::uint32_t offset) const;
  void align(pb::CodePoint& point) const;
  void align(pb::Route& route) const;
  void align(pb::Flow& flow) const;
  void align(pb::MethodFacts& facts) const;
  void align(pb::Evidence& cited) const;

  std::string origin_;
  std::vector<Wanted> wanted_;
  std::vector<pb::MethodCode> followed_;
};

}  // namespace tripod::agents
