// The string interpreter and the indicator scanners, on a DEX file.
#include "base/text.h"
#include "extract/indicators.h"
#include "fuzz/fuzzer.h"

void tripod::fuzz(const Buffer& input) {
  Notes notes;
  std::vector<program::DexInput> inputs;
  inputs.push_back({"classes.dex", input});
  const program::Program program(std::move(inputs), notes);
  const program::Hierarchy hierarchy(program, notes);
  const auto decoded = flow::DecodedStrings::find(hierarchy, notes);
  for (const flow::DecodedString& string : decoded.all()) {
    if (to_utf8(string.text) != string.text) std::abort();
  }
  for (const extract::IndicatorUse& use : extract::find_indicators(hierarchy, decoded, {}, notes)) {
    if (to_utf8(use.value) != use.value) std::abort();
  }
}
