// `tripod inspect`: one view of one file, straight from a confined child, with no daemon or store.
#pragma once

#include <string>

#include "proto/settings.pb.h"

namespace tripod::client {

struct InspectRequest {
  std::string file;
  std::string view;     // The first word of one of inspect_views().
  std::string subject;  // The METHOD, CLASS, FIELD, TEXT or NAME, if one was given.
  std::string origin;   // An APK or DEX inside the file: see Bundle.origin.
  bool json = false;
};

// For help text: "manifest | index | code [METHOD] | ...".
std::string inspect_views();

// Checks the request, prints the view on stdout or an error on stderr, and returns the exit status.
int inspect(const InspectRequest& request, const pb::Settings& settings);

}  // namespace tripod::client
