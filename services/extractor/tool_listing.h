// Reads what an outside tool printed. A sample chooses much of that text, so only a confined child
// does this.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "proto/query.pb.h"
#include "proto/settings.pb.h"

namespace tripod::extractor {

class ToolListing {
 public:
  // `text` must outlive it.
  ToolListing(std::string_view text, pb::OutsideTool::Listing form);

  // The lines of `method`, which is Lpkg/Class;->name(I)V, or else a problem. The output for a
  // native function is all its own, so its name is not looked for.
  pb::MethodCode find(const std::string& method) const;

 private:
  struct Instruction {
    std::uint32_t offset;
    std::uint32_t least_size;  // dexdump shows only the first few code units.
    std::string_view text;
  };

  void index_dexdump();
  void read_dexdump(pb::MethodCode& code) const;

  std::string_view text_;
  pb::OutsideTool::Listing form_;
  // Of dexdump's output, by the place in the file where a method's code starts.
  std::multimap<std::string_view, std::uint64_t> starts_;
  std::map<std::uint64_t, std::vector<Instruction>> instructions_;
};

}  // namespace tripod::extractor
