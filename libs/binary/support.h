// Native code for extract::Session.
#pragma once

#include "extract/native.h"

namespace tripod::binary {

// `additions` are as for catalogue::built_in.
std::unique_ptr<extract::NativeSupport> make_support(const pb::Catalogue& additions = {});

}  // namespace tripod::binary
