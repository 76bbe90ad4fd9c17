// Reading a file into Images, by LLVM's Object library.
#pragma once

#include "base/result.h"
#include "native/image.h"

namespace tripod::native {

// Nothing unless `file` has a whole header, so neither a DOS program nor a Java class.
std::optional<Format> format_of(Bytes file);

// One Image, or one for each slice of a fat Mach-O file. Headers that cannot be read give an Image
// that is all data, and says so in `unread_logic`: a loader may be less strict than we are.
std::vector<Image> load(Bytes file, Format format);

}  // namespace tripod::native
