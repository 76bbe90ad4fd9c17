// The packages that come as ZIP archives.
#pragma once

#include "apk/module.h"
#include "apk/package.h"

namespace tripod::apk {

// What open() found in an archive.
struct Contents {
  pb::Sample::Format format = pb::Sample::apk;
  std::shared_ptr<archive::Zip> outer;
  // The base first. A JAR has one, with no manifest.
  std::vector<Module> modules;
  // The members of a split set that `modules` stand for.
  std::vector<const archive::Entry*> members;
};

std::unique_ptr<Package> make_package(Contents contents, Notes notes);

}  // namespace tripod::apk
