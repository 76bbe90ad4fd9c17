// Binary XML, read as a manifest and as a layout.
#include "fuzz/documents.h"

void tripod::fuzz(const Buffer& input) {
  Notes notes;
  const apk::FileNotes file_notes(notes, "");
  if (const auto document = apk::parse_binary_xml(input, file_notes))
    exercise(*document, file_notes);
}
