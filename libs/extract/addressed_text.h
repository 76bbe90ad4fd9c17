// Text in an app's files that is meant to sway a language model.
#pragma once

#include "extract/loaded_app.h"

namespace tripod::extract {

// Notes the anomaly file/addresses-ai for each asset, resource or other text file that holds a
// pattern of the capability text.for_ai. Files past a limit on their total size are a gap.
void note_addressed_text(LoadedApp& app);

}  // namespace tripod::extract
