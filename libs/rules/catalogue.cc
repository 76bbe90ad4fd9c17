#include "rules/catalogue.h"

#include "base/yaml.h"
#include "catalogue/built_in.h"
#include "rules/lint.h"
#include "rules/yaml_files.h"

namespace tripod::rules {

Result<Catalogue> Catalogue::load(const std::filesystem::path& overrides) {
  pb::Catalogue additions;
  for (const auto& path : TRIPOD_TRY(yaml_files(overrides, "android/catalogue"))) {
    pb::Catalogue file;
    TRIPOD_TRY(read_yaml_file(path, file));
    for (const pb::Capability& capability : file.capabilities()) {
      if (const Result<> clean = lint(capability); !clean) {
        return fail("{}: {}", path.native(), clean.error().message);
      }
    }
    additions.MergeFrom(file);
  }
  Catalogue loaded;
  pb::Catalogue merged = catalogue::built_in(additions);
  for (pb::Capability& capability : *merged.mutable_capabilities()) {
    for (const std::string& group : capability.groups())
      loaded.groups_[group].push_back(capability.id());
    loaded.by_id_[capability.id()].Swap(&capability);
  }
  return loaded;
}

void Catalogue::expand_groups(google::protobuf::RepeatedPtrField<std::string>& names) const {
  google::protobuf::RepeatedPtrField<std::string> ids;
  for (std::string& name : names) {
    const auto group = groups_.find(name);
    if (group == groups_.end() || contains(name)) {
      *ids.Add() = std::move(name);
    } else {
      ids.Add(group->second.begin(), group->second.end());
    }
  }
  names.Swap(&ids);
}

const pb::Capability& Catalogue::operator[](const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? pb::Capability::default_instance() : found->second;
}

}  // namespace tripod::rules
