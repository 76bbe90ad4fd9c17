// What an image declares, and what of it cannot be read.
#pragma once

#include "base/notes.h"
#include "binary/loaded_binary.h"
#include "proto/bundle.pb.h"

namespace tripod::binary {

pb::Sample::Format sample_format(native::Format format);

// With at most `most` imports, and as many exports.
pb::Binary describe(LoadedBinary& binary, std::size_t most);
inline constexpr std::size_t kListedSymbols = 200;
inline constexpr std::size_t kAllSymbols = 200'000;

pb::CodeStats count_code(LoadedBinary& binary);

// Packing, damage and code that cannot be read. In an app, only packing may hide the main logic.
void note_gaps(LoadedBinary& binary, const pb::Binary& described, Notes& notes);

}  // namespace tripod::binary
