#include "coordinator/office.h"

#include "coordinator/conversations.h"
#include "coordinator/model_calls.h"
#include "coordinator/operations.h"
#include "coordinator/records.h"

namespace tripod::coordinator {

Result<> open_features(const Office& office) {
  serve_model_calls(office);
  open_conversations(office);
  serve_records(office);
  serve_retention(office);
  return open_operations(office);
}

}  // namespace tripod::coordinator
