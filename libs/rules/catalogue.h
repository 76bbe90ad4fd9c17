// The capabilities that a Bundle's facts are filed under, by id.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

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

  // Puts the ids of a group's members in place of its name.
  void expand_groups(google::protobuf::RepeatedPtrField<std::string>& names) const;

 private:
  std::map<std::string, pb::Capability> by_id_;
  std::map<std::string, std::vector<std::string>> groups_;
};

}  // namespace tripod::rules
