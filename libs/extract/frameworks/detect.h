// Which frameworks an app is built on, and which packers wrap it.
#pragma once

#include <map>
#include <memory>

#include "proto/app_frameworks.pb.h"
#include "proto/bundle.pb.h"
#include "scripts/script.h"

namespace tripod::extract {

class LoadedApp;

const pb::FrameworkProfiles& framework_profiles();

struct ScriptFile {
  std::string name;
  std::uint64_t size = 0;
  bool library = false;
  std::unique_ptr<scripts::Script> script;

  // FILE!label#index, which stands for a method wherever one is named.
  std::string part_name(std::uint32_t part) const;
  bool is_library(scripts::Place place) const {
    return library || script->parts()[place.part].library;
  }
  // Quotes the line that holds one use of `literal`.
  pb::CodePoint cite(const scripts::Literal& literal, scripts::Place place) const;
};

struct Framework {
  const pb::FrameworkProfile* profile = nullptr;
  std::vector<pb::AppFramework::Sign> signs;
  std::vector<ScriptFile> scripts;              // The app's own first.
  std::map<std::string, std::string> services;  // What a configuration calls each Java class.
};

pb::AppFramework::Sign sign(std::string where, std::string what);

// Reads their scripts too, within a budget, and notes those that it could not. It reads no file of
// an app that has no sign of any.
std::vector<Framework> find_frameworks(LoadedApp& app);

std::vector<pb::AppFramework> find_packers(LoadedApp& app);

}  // namespace tripod::extract
