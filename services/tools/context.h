// What every command of tripod-tools is given.
#pragma once

#include "client/output.h"
#include "proto/settings.pb.h"

namespace tripod::tools {

struct Context {
  const pb::Settings& settings;
  client::Output& output;
};

}  // namespace tripod::tools
