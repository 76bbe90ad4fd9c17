// A sample's reports, by revision, and its sightings.
#pragma once

#include "store/tables.h"

namespace tripod::store {

// Adding the same sighting again changes nothing.
void add_sighting(Batch& batch, const std::string& sha256, const pb::Sighting& sighting);

// Stores `report`, which has its versions and time, and returns its revision. That is the
// current one or `replaces` if it says the same, and otherwise a new one. It becomes the sample's
// current report, unless it has only the rules' opinion and a model has reviewed the results of the
// same rules.
Result<std::uint32_t> add_report(Batch& batch, pb::Report report, std::uint32_t replaces,
                                 const std::string& name);

// Stores the current report of `listing` after an edit, which has made it a new revision if it
// `differs` in what it says. Unlike add_report(), it reads and copies nothing.
void revise_report(Batch& batch, pb::Listing listing, pb::Report& report, bool differs);

// With the sample's latest sightings, the oldest first. Revision 0 is the current report. One that
// does not exist comes back empty.
Result<pb::Report> read_report(const Store& store, const std::string& sha256,
                               std::uint32_t revision);

}  // namespace tripod::store
