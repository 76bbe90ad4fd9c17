// The code around chosen instructions, fetched through Queries.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "llm/fence.h"
#include "proto/bundle.pb.h"
#include "verdict/verifier.h"

namespace tripod::agents {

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

  // An Error means that no extractor answered.
  Result<llm::Fence> fetch(const verdict::Ask& ask, std::size_t max_bytes) const;

 private:
  struct Wanted {
    std::string origin;
    std::string method;
    std::set<std::uint32_t> offsets;
  };
  std::string origin_;
  std::vector<Wanted> wanted_;
};

}  // namespace tripod::agents
