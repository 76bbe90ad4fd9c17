// What the fuzzers do with a parsed document or table, in either encoding.
#pragma once

#include "apk/manifest.h"
#include "apk/xml_resources.h"
#include "fuzz/fuzzer.h"

namespace tripod {

inline void exercise(const apk::XmlDocument& document, const apk::FileNotes& notes) {
  const apk::Resources resources;
  apk::AppReader reader(resources, [](std::string_view path) { return std::string(path); }, false);
  reader.add(document, notes, true);
  reader.add(document, notes, false);
  pb::App app = reader.finish();
  app.add_meta_data()->set_xml(apk::to_text(document, resources, 4096));
  require_sendable(app);
  apk::LayoutReader(resources).add(document);
}

inline void exercise(std::unique_ptr<apk::ResourceTable> table) {
  pb::App app;
  for (const std::string_view path : table->layout_paths()) app.add_features(std::string(path));
  apk::Resources resources;
  resources.add(std::move(table));
  for (std::uint32_t type = 0; type < 8; ++type) {
    for (const std::uint32_t index : {0, 1, 2, 3, 0xffff}) {
      app.add_features(
          resources.resolve({apk::Value::kReference, 0x7f000000 | type << 16 | index}).to_text());
    }
  }
  require_sendable(app);
}

}  // namespace tripod
