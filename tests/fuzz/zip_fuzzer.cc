// The ZIP directory, and each way to read an entry.
#include "archive/zip.h"
#include "fuzz/fuzzer.h"

void tripod::fuzz(const Buffer& input) {
  Notes notes;
  auto zip =
      archive::Zip::open(input, "", std::make_shared<archive::OutputBudget>(input.size()), notes);
  if (!zip) return;
  for (const archive::Entry& entry : zip->entries()) {
    if (zip->find(entry.name) == nullptr) std::abort();
    archive::Head room;
    zip->head(entry, room);
    zip->read_start(entry, 100);
    for (const auto path : {archive::ReadPath::kAsset, archive::ReadPath::kExtract}) {
      const auto content = zip->read(entry, path, notes);
      if (content && content->size() > entry.size) std::abort();
    }
  }
  for (const pb::Anomaly& anomaly : notes.anomalies()) require_sendable(anomaly);
}
