// The calls on stored records: searches, digests, notes, export, import, backups and retention.
#pragma once

#include "coordinator/office.h"

namespace tripod::coordinator {

void serve_records(const Office& office);

// A tripodd that was started by hand also prunes by itself, if its settings ask for that.
void serve_retention(const Office& office);

}  // namespace tripod::coordinator
