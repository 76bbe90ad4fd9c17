// Cordova's config.xml, which Capacitor has too.
#pragma once

#include "extract/frameworks/detect.h"

namespace tripod::extract {

// Adds the names of its plugins, and as a script the address of a first page that is remote.
void read_cordova_config(LoadedApp& app, Framework& framework);

}  // namespace tripod::extract
