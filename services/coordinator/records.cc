#include "coordinator/records.h"

#include "records/backup.h"
#include "records/batches.h"
#include "records/digest.h"
#include "records/export.h"
#include "records/fingerprints.h"
#include "records/merge.h"
#include "records/notes.h"
#include "records/search.h"
#include "store/directory.h"
#include "store/disk.h"
#include "store/index.h"

namespace tripod::coordinator {
namespace {

Result<pb::StoreState> state_of(const Office& office) {
  pb::StoreState state;
  *state.mutable_census() = TRIPOD_TRY(office.store.get(store::kCensus, ""));
  *state.mutable_disk() = TRIPOD_TRY(store::disk_status(office.store, office.settings));
  return state;
}

Result<pb::CaseRecord> edit_case(const Office& office, const pb::CaseRequest& request) {
  pb::CaseRecord record = TRIPOD_TRY(records::edit_case(office.store, request));
  for (const pb::CaseEvent& event : request.events()) {
    if (event.kind() != pb::CaseEvent::verdict) continue;
    office.log.info("{}: {} gives the verdict {}: {}", request.sha256(), event.author(),
                    pb::Verdict::Label_Name(event.label()), event.text());
  }
  return record;
}

Result<pb::SnapshotRequest> take_snapshot(const store::Store& store,
                                          const pb::SnapshotRequest& request) {
  if (!store::is_hex(request.name())) return fail("a snapshot's name must be hex digits");
  records::sweep_snapshots(store.data_dir());
  const std::filesystem::path path = records::snapshot_path(store.data_dir(), request.name());
  TRIPOD_TRY(store::make_directories(path.parent_path()));
  // RocksDB gives it its name only once it is whole.
  if (std::error_code absent; !exists(path, absent)) TRIPOD_TRY(store.snapshot(path));
  return request;
}

}  // namespace

void serve_records(const Office& office) {
  Desk& desk = office.clients;
  store::Store& store = office.store;
  using Stop = const std::stop_token&;
  desk.serve_aside<pb::Search>(
      [&store](const pb::Search& request, Stop) { return records::search(store, request); });
  desk.serve_aside<pb::BatchesRequest>([&store](const pb::BatchesRequest& request, Stop) {
    return records::list_batches(store, request);
  });
  desk.serve_aside<pb::DigestRequest>([&store](const pb::DigestRequest& request, Stop stop) {
    return records::make_digest(store, request, stop);
  });
  desk.serve_aside<pb::SnapshotRequest>(
      [&store](const pb::SnapshotRequest& request, Stop) { return take_snapshot(store, request); });
  records::log_fingerprints(store);
  desk.serve<pb::FingerprintsRequest>(
      [&store](const auto& request) { return records::read_fingerprints(store, request.after()); });
  desk.serve<pb::RowsRequest>(
      [&store](const auto& request) { return records::look_up_rows(store, request); });
  desk.serve<pb::StoreRequest>([&office](const pb::StoreRequest&) { return state_of(office); });
  desk.serve<pb::CaseRequest>(
      [&office](const pb::CaseRequest& request) { return edit_case(office, request); });
  desk.serve<pb::ExportRequest>(
      [&store](const pb::ExportRequest& request) { return records::export_page(store, request); });
  desk.serve<pb::Records>([&office](const pb::Records& page) {
    return store::check_reserve(office.settings).and_then([&] {
      return records::merge(office.store, page);
    });
  });
  // Left unanswered, the caller repeats it to the next tripodd, which has nothing more to adopt.
  desk.serve_later<pb::ReopenRequest, pb::ReopenRequest>(
      [&office](const pb::ReopenRequest& request, const Desk::Respond<pb::ReopenRequest>& respond) {
        if (std::error_code absent; !exists(store::restored_path(office.store.data_dir()), absent))
          return respond(request);
        office.log.info("starting again, on a restored store");
        office.restart();
      });
}

}  // namespace tripod::coordinator
