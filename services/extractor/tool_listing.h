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

  // The lines of `method`, which is Lpkg/Class;->name(I)V, or else a problem. Smali and
  // dexdump's output may have been cut short: a method that does not end is not found. The output
  // for a native function is all its own, so its name is not looked for.
  pb::MethodCode find(const std::string& method) const;

 private:
  struct Instruction {
    std::uint32_t offset;
    std::uint32_t least_size;  // dexdump shows only the first few code units.
    std::string_view text;
  };

  // What dexdump prints above a method's code.
  struct Heading {
    std::uint64_t start = 0;  // The place in the file where the code starts.
    bool is_static = false;
    std::uint32_t registers = 0;
    std::uint32_t ins = 0;  // The last of the registers, which hold the parameters.
  };
  struct Code {
    std::vector<Instruction> instructions;
    int ends = 0;  // How often its table of handlers was printed, which follows the last of them.
    std::string_view handlers;
  };

  void index_smali();
  void index_dexdump();
  void read_smali(pb::MethodCode& code) const;
  void read_dexdump(pb::MethodCode& code) const;

  std::string_view text_;
  pb::OutsideTool::Listing form_;
  // Of smali: each method from its first line, by its class and its name.
  std::multimap<std::pair<std::string_view, std::string_view>, std::string_view> methods_;
  // Of dexdump's output.
  std::multimap<std::string_view, Heading> headings_;
  std::map<std::uint64_t, Code> code_;  // By Heading::start.
};

}  // namespace tripod::extractor
