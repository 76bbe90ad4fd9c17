// Reading MITRE's ATT&CK Mobile bundle.
#pragma once

#include <string_view>

#include "base/result.h"
#include "proto/knowledge.pb.h"

namespace tripod::knowledge {

// The live Android techniques in the JSON of a STIX 2.0 or 2.1 bundle, sorted by id, with their
// descriptions and procedure examples, and the successors of revoked ids. `minimum` and `keywords`
// are left unset.
//
// The version is that of the bundle's collection. MITRE's STIX 2.0 bundles have none, and then it
// is the one in `file_name`, such as mobile-attack-18.0.json, or else the date of the last change.
Result<pb::TechniqueCatalogue> read_stix(std::string_view json, std::string_view file_name);

}  // namespace tripod::knowledge
