// The readers of outside tools' output.
#include "base/text.h"
#include "extractor/tool_listing.h"
#include "fuzz/fuzzer.h"

void tripod::fuzz(const Buffer& input) {
  for (int form = 0; form < pb::OutsideTool::Listing_ARRAYSIZE; ++form) {
    const extractor::ToolListing listing(as_text(input.bytes()),
                                         static_cast<pb::OutsideTool::Listing>(form));
    const pb::MethodCode code = listing.find("La/Inbox;->post(Ljava/lang/String;)V");
    for (const pb::CodeLine& line : code.lines()) {
      if (to_utf8(line.text()) != line.text()) std::abort();
    }
  }
}
