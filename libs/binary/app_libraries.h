// The ELF files in an app.
#pragma once

#include "binary/knowledge.h"
#include "extract/native.h"

namespace tripod::binary {

// Both arguments must outlive the result.
std::unique_ptr<extract::NativeLibraries> read_libraries(extract::LoadedApp& app,
                                                         const Knowledge& knowledge);

}  // namespace tripod::binary
