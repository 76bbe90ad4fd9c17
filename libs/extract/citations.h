// Turns places in the code into CodePoints that quote the code view.
#pragma once

#include <map>

#include "extract/loaded_app.h"

namespace tripod::extract {

// Lists each cited method once.
class Citations {
 public:
  explicit Citations(LoadedApp& app) : app_(app) {}

  pb::CodePoint cite(program::MethodId method, std::uint32_t offset);
  pb::CodePoint cite(program::Site site) { return cite(site.method, site.offset); }
  // Without the quote, which is the costly part.
  pb::CodePoint locate(program::MethodId method, std::uint32_t offset) const;

 private:
  struct Listed {
    pb::MethodCode code;
    std::vector<std::pair<std::uint32_t, int>> lines;  // By offset.
  };

  LoadedApp& app_;
  std::map<program::MethodId, Listed> listed_;
};

}  // namespace tripod::extract
