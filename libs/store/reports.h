// A sample's reports, by revision.
#pragma once

#include "store/sightings.h"
#include "store/tables.h"

namespace tripod::store {

// What Store::watch_reports() is told, inside the batch that writes a sample's current report or
// its case record. The verdict may not have changed. Allowances are not applied.
struct ReportChange {
  enum class Cause { kAnalysis, kAnalyst, kImport };

  const pb::Verdict& before;  // With no label for a sample's first report.
  const pb::Report& report;   // With its case record.
  const std::string& name;
  Cause cause;
};

// Whether two reports differ in no more than their versions, usage, revision and time.
bool say_the_same(const pb::Report& stored, const pb::Report& newer);

// Whether `current` has a model's review, and `newer` only the opinion of the same rules.
bool outranks(const pb::Report& current, const pb::Report& newer);

// Stores `listing` as the head of `report`, which is a stored revision, and indexes that.
Result<> make_current(Batch& batch, pb::Listing listing, pb::Report report,
                      ReportChange::Cause cause);

// Stores `report`, which has its versions and time, and returns its revision. That is the
// current one or `replaces` if it says the same, and otherwise a new one. It becomes the sample's
// current report, unless it has only the rules' opinion and a model has reviewed the results of the
// same rules.
Result<std::uint32_t> add_report(Batch& batch, pb::Report report, std::uint32_t replaces,
                                 const std::string& name);

// Stores the current report of `listing` after an edit, which has made it a new revision if it
// `differs` in what it says.
Result<> revise_report(Batch& batch, pb::Listing listing, pb::Report& report, bool differs);

// With its case record, and no sightings. Empty if there is none.
Result<pb::Report> read_current(const Store& store, const std::string& sha256);

// With the sample's case record and its latest sightings, the oldest first. Revision 0 is the
// current report. One that does not exist comes back empty.
Result<pb::Report> read_report(const Store& store, const std::string& sha256,
                               std::uint32_t revision);

}  // namespace tripod::store
