// Telling a stand-alone binary from an app.
#pragma once

#include "proto/app.pb.h"

namespace tripod {

inline bool is_native(const pb::Sample& sample) {
  return sample.format() == pb::Sample::elf || sample.format() == pb::Sample::pe ||
         sample.format() == pb::Sample::macho;
}

}  // namespace tripod
