// Native code as text: each instruction, and after it the function or the string that it names.
#pragma once

#include "binary/loaded_binary.h"
#include "proto/query.pb.h"

namespace tripod::binary {

pb::MethodCode list_function(LoadedBinary& binary, FunctionId function);
// A string as a method of one line, so that it can be cited.
pb::MethodCode list_text(const LoadedBinary& binary, const native::Text& text);

// Turns places into CodePoints, each of which quotes its line of the listing or the start of it.
class Citations {
 public:
  explicit Citations(LoadedBinary& binary) : binary_(binary) {}

  struct Cited {
    pb::CodePoint point;
    std::vector<pb::Argument> arguments;
  };
  // Nothing if no instruction starts there. Where the instruction only fetches the address of
  // `api`, the call that follows is cited. Of a large function only the part around the place is
  // read, unless `whole`.
  std::optional<Cited> cite(Point at, std::string_view api = {}, bool whole = false);
  // Without the quote, which is the costly part.
  pb::CodePoint locate(Point at) const;
  pb::CodePoint cite(const native::Text& text) const;

 private:
  struct View {
    std::vector<native::Instruction> instructions;
    native::Trace trace;
  };

  LoadedBinary& binary_;
  std::map<FunctionId, View> views_;
};

// In quotes, on one line, and of bounded length.
std::string quoted(std::string_view text);

}  // namespace tripod::binary
