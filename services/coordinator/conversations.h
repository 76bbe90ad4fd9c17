// The calls of proto/conversation.proto.
#pragma once

#include "coordinator/office.h"

namespace tripod::coordinator {

void open_conversations(const Office& office);

}  // namespace tripod::coordinator
