#include "records/fingerprints.h"

#include "base/hash.h"
#include "jobs/allowances.h"
#include "store/reports.h"
#include "verdict/kinship.h"

namespace tripod::records {
namespace {

// By row_key(). Rows are never changed or removed.
constexpr store::Table<pb::FingerprintRow> kRows{'F'};
// By a sample's hash: the log as it stood after that sample's last row. By the empty key: its end.
constexpr store::Table<pb::LogMark> kMarks{'f'};

constexpr std::size_t kPageRows = 4096;

std::string row_key(std::uint64_t row) { return store::numbered("", row); }

Result<> append(store::Batch& batch, const store::ReportChange& change) {
  const std::string& hash = change.report.sample().sha256();
  const std::string& fingerprint = change.report.fingerprint();
  const std::uint64_t rows = TRIPOD_TRY(batch.get(kMarks, hash)).rows();
  if (rows != 0 && TRIPOD_TRY(batch.get(kRows, row_key(rows - 1))).fingerprint() == fingerprint) {
    return {};
  }
  if (fingerprint.size() != verdict::kFingerprintBytes) {
    if (rows != 0) batch.erase(kMarks, hash);
    return {};
  }
  pb::LogMark end = TRIPOD_TRY(batch.get(kMarks, ""));
  pb::FingerprintRow row;
  row.set_sha256(hash);
  row.set_fingerprint(fingerprint);
  row.set_chain(sha256(as_bytes(end.chain() + hash + fingerprint)).substr(0, 16));
  batch.put(kRows, row_key(end.rows()), row);
  end.set_rows(end.rows() + 1);
  end.set_chain(row.chain());
  batch.put(kMarks, "", end);
  batch.put(kMarks, hash, end);
  return {};
}

}  // namespace

void log_fingerprints(store::Store& store) { store.watch_reports(append); }

Result<pb::Fingerprints> read_fingerprints(const store::Store& store, pb::LogMark mark) {
  if (mark.rows() != 0 &&
      (mark.chain().empty() ||
       TRIPOD_TRY(store.get(kRows, row_key(mark.rows() - 1))).chain() != mark.chain())) {
    mark.Clear();
  }
  pb::Fingerprints page;
  page.set_first(mark.rows());
  const store::Range range{.after = mark.rows() == 0 ? "" : row_key(mark.rows() - 1),
                           .limit = kPageRows};
  for (const auto& row : TRIPOD_TRY(store.scan(kRows, range))) {
    page.mutable_codes()->append(row.record.fingerprint());
    mark.set_rows(mark.rows() + 1);
    mark.set_chain(row.record.chain());
  }
  *page.mutable_reached() = std::move(mark);
  return page;
}

Result<pb::Relatives> look_up_rows(const store::Store& store, const pb::RowsRequest& request) {
  const auto allowances = TRIPOD_TRY(jobs::Allowances::load(store));
  pb::Relatives found;
  for (const std::uint64_t row : request.rows()) {
    const std::string hash = TRIPOD_TRY(store.get(kRows, row_key(row))).sha256();
    if (hash.empty() || TRIPOD_TRY(store.get(kMarks, hash)).rows() != row + 1) continue;
    pb::Listing listing = TRIPOD_TRY(store.get(store::kListings, hash));
    if (listing.revision() == 0) continue;
    TRIPOD_TRY(allowances.present(store, listing));
    (*found.mutable_by_row())[row] = std::move(listing);
  }
  return found;
}

}  // namespace tripod::records
