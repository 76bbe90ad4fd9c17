// The capabilities that a Bundle's facts are filed under, by id.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "base/result.h"
#include "proto/catalogue.pb.h"

namespace tripod::rules {

// Immutable, so threads may share it.
class Catalogue {
 public:
  // The built-in catalogue. Capabilities in `overrides`/android/catalogue replace those of the same
  // id, or add to them.
  static Result<Catalogue> load(const std::filesystem::path& overrides = {});

  bool contains(const std::string& id) const { return by_id_.contains(id); }

  // For an unknown id, a capability of weight 0 with every field empty.
  const pb::Capability& operator[](const std::string& id) const;

  const auto& by_id() const { return by_id_; }

 private:
  std::map<std::string, pb::Capability> by_id_;
};

}  // namespace tripod::rules
