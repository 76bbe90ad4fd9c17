// Signs that an image's real code is hidden until it runs.
#pragma once

#include "native/image.h"

namespace tripod::native {

// In bits a byte, from 0 to 8. Over 16 KiB it is estimated from pieces at even distances.
double entropy(Bytes bytes);

// Each a phrase, such as "the section UPX1 is named as UPX names it". Any one is enough.
std::vector<std::string> signs_of_packing(const Image& image);

}  // namespace tripod::native
