// Telling the APKs of one app from a feed of samples.
#pragma once

#include <optional>

#include "apk/zip_package.h"

namespace tripod::apk {

// The app, if the APKs in `outer` install together as one. Stops reading members as soon as they
// show that they do not.
std::optional<Contents> find_split_set(const std::shared_ptr<archive::Zip>& outer, Notes& notes);

}  // namespace tripod::apk
