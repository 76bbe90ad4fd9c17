// The reading of a written report, down to its citations.
#include "audit/citations.h"
#include "audit/encoding.h"
#include "base/text.h"
#include "fuzz/fuzzer.h"

void tripod::fuzz(const Buffer& input) {
  const Result<std::string> text = audit::decode(as_text(input.bytes()));
  if (!text) return;
  for (const audit::Statement& statement : audit::statements_in(*text)) {
    for (const audit::Cited& cited : audit::citations_in(statement)) {
      if (to_utf8(cited.citation.value()) != cited.citation.value()) std::abort();
    }
  }
}
