// Naming the packer that hides an app's code.
#pragma once

#include "proto/bundle.pb.h"
#include "proto/packers.pb.h"

namespace tripod::records {

pb::Packers built_in_packers();

// One of `packers`. Failing that, if the manifest's components are missing from the code, the
// Application class that must load them. Otherwise nothing.
std::string packer_of(const pb::Bundle& bundle, const pb::Packers& packers);

}  // namespace tripod::records
