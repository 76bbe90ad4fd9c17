#include "knowledge/techniques.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/yaml.h"

namespace tripod::embedded {
std::string_view techniques();
}

namespace tripod::knowledge {
namespace {

Result<> apply_overrides(const std::filesystem::path& path, pb::TechniqueCatalogue& catalogue) {
  pb::TechniqueCatalogue changes;
  TRIPOD_TRY(read_yaml_file(path, changes));
  if (!changes.attack_version().empty()) catalogue.set_attack_version(changes.attack_version());
  auto& entries = *catalogue.mutable_techniques();
  std::set<std::string> seen;
  for (const pb::TechniqueEntry& change : changes.techniques()) {
    if (change.id().empty() || change.name().empty() || change.summary().empty() ||
        change.minimum() == pb::Evidence::no_grade) {
      return fail("{}: technique '{}' needs an id, a name, a summary and a minimum", path.string(),
                  printable(change.id()));
    }
    if (!seen.insert(change.id()).second) {
      return fail("{}: technique '{}' is listed twice", path.string(), printable(change.id()));
    }
    const auto old = std::ranges::find(entries, change.id(), &pb::TechniqueEntry::id);
    *(old == entries.end() ? entries.Add() : &*old) = change;
  }
  return {};
}

}  // namespace

Result<Techniques> Techniques::load(const std::filesystem::path& overrides) {
  Techniques loaded;
  const std::string_view packed = embedded::techniques();
  if (!loaded.catalogue_.ParseFromArray(packed.data(), static_cast<int>(packed.size()))) {
    return fail("the built-in technique catalogue is damaged");
  }
  const std::filesystem::path path = overrides / "techniques.yaml";
  std::error_code unreadable;
  if (!overrides.empty() && (std::filesystem::exists(path, unreadable) || unreadable)) {
    TRIPOD_TRY(apply_overrides(path, loaded.catalogue_));
  }
  auto& entries = *loaded.catalogue_.mutable_techniques();
  std::sort(entries.pointer_begin(), entries.pointer_end(),
            [](const auto* a, const auto* b) { return a->id() < b->id(); });
  return loaded;
}

const pb::TechniqueEntry* Techniques::find(std::string_view id) const {
  const auto found = std::partition_point(entries().begin(), entries().end(),
                                          [&](const auto& entry) { return entry.id() < id; });
  return found != entries().end() && found->id() == id ? &*found : nullptr;
}

pb::Technique Techniques::cite(const pb::TechniqueEntry& entry) const {
  pb::Technique technique;
  technique.set_id(entry.id());
  technique.set_name(entry.name());
  *technique.mutable_tactics() = entry.tactics();
  technique.set_attack_version(attack_version());
  return technique;
}

}  // namespace tripod::knowledge
