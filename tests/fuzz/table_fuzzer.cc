// resources.arsc.
#include "fuzz/documents.h"

void tripod::fuzz(const Buffer& input) {
  Notes notes;
  if (auto table = apk::parse_binary_table(input, {notes, ""})) exercise(*std::move(table));
}
