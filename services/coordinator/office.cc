#include "coordinator/office.h"

#include "coordinator/model_calls.h"

namespace tripod::coordinator {

Result<> open_features(const Office& office) {
  serve_model_calls(office);
  return {};
}

}  // namespace tripod::coordinator
