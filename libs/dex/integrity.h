// Checks that reading a DEX file does not need, but that tell whether it was tampered with.
#pragma once

#include "dex/dex_file.h"

namespace tripod::dex {

// Notes a wrong checksum, a bad map list, and strings that Android would refuse.
void check_integrity(const DexFile& file, Notes& notes);

}  // namespace tripod::dex
