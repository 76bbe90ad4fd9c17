#include "coordinator/office.h"

namespace tripod::coordinator {

void open_features([[maybe_unused]] const Office& office) {}

}  // namespace tripod::coordinator
