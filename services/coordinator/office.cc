#include "coordinator/office.h"

namespace tripod::coordinator {

Result<> open_features([[maybe_unused]] const Office& office) { return {}; }

}  // namespace tripod::coordinator
