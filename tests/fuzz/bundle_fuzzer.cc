// An app bundle's XML and resource table.
#include "apk/proto_formats.h"
#include "fuzz/documents.h"

void tripod::fuzz(const Buffer& input) {
  Notes notes;
  if (const auto document = apk::parse_proto_xml(input)) exercise(*document, {notes, ""});
  if (auto table = apk::parse_proto_table(input)) exercise(*std::move(table));
}
