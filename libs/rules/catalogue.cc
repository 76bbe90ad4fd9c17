#include "rules/catalogue.h"

#include "base/yaml.h"
#include "rules/lint.h"
#include "rules/yaml_files.h"

namespace tripod::embedded {
std::string_view capabilities();
}

namespace tripod::rules {

Result<Catalogue> Catalogue::load(const std::filesystem::path& overrides) {
  Catalogue catalogue;
  pb::Catalogue built_in;
  const std::string_view packed = embedded::capabilities();
  built_in.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  for (pb::Capability& capability : *built_in.mutable_capabilities()) {
    catalogue.by_id_[capability.id()].Swap(&capability);
  }
  for (const auto& path : TRIPOD_TRY(yaml_files(overrides, "android/catalogue"))) {
    pb::Catalogue additions;
    TRIPOD_TRY(read_yaml_file(path, additions));
    for (const pb::Capability& capability : additions.capabilities()) {
      if (const Result<> clean = lint(capability); !clean) {
        return fail("{}: {}", path.native(), clean.error().message);
      }
      catalogue.by_id_[capability.id()] = capability;
    }
  }
  return catalogue;
}

const pb::Capability& Catalogue::operator[](const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? pb::Capability::default_instance() : found->second;
}

}  // namespace tripod::rules
