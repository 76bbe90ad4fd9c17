// The catalogue of capabilities, which the extractor files facts under and the rules ask for.
#pragma once

#include "proto/catalogue.pb.h"

namespace tripod::catalogue {

// Capabilities in `additions` replace the built-in ones of the same id, or add to them.
pb::Catalogue built_in(const pb::Catalogue& additions = {});

}  // namespace tripod::catalogue
