#include "knowledge/techniques.h"

#include <algorithm>
#include <set>

#include "base/file.h"
#include "base/split.h"
#include "base/text.h"
#include "base/yaml.h"

namespace tripod::embedded {
std::string_view techniques();
std::string_view enterprise_techniques();
}  // namespace tripod::embedded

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
    pb::TechniqueEntry& entry = old == entries.end() ? *entries.Add() : *old;
    // What only MITRE knows stays.
    const pb::TechniqueEntry before = std::exchange(entry, change);
    entry.mutable_replaces()->MergeFrom(before.replaces());
    entry.mutable_examples()->MergeFrom(before.examples());
    if (entry.description().empty()) entry.set_description(before.description());
  }
  return {};
}

void sort_by_id(pb::TechniqueCatalogue& catalogue) {
  auto& entries = *catalogue.mutable_techniques();
  std::sort(entries.pointer_begin(), entries.pointer_end(),
            [](const auto* a, const auto* b) { return a->id() < b->id(); });
}

// One that cannot be looked at counts, so that reading it gives the reason.
bool is_there(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable) || unreadable;
}

}  // namespace

Result<Techniques> Techniques::load(const std::filesystem::path& overrides,
                                    const std::filesystem::path& data_dir) {
  pb::TechniqueCatalogue bundle;
  if (const auto path = import_path(data_dir); !data_dir.empty() && is_there(path)) {
    if (!bundle.ParseFromString(TRIPOD_TRY(read_file(path))) || bundle.source().empty()) {
      return fail("{} is damaged; import the bundle again, or run 'tripod knowledge reset'",
                  path.native());
    }
  }
  return with_bundle(std::move(bundle), overrides);
}

Result<Techniques> Techniques::with_bundle(pb::TechniqueCatalogue bundle,
                                           const std::filesystem::path& overrides) {
  Techniques loaded;
  const std::string_view packed = embedded::techniques();
  if (!loaded.catalogue_.ParseFromArray(packed.data(), static_cast<int>(packed.size()))) {
    return fail("the built-in technique catalogue is damaged");
  }
  if (!bundle.techniques().empty()) loaded.adopt(std::move(bundle));
  if (const auto path = overrides / "techniques.yaml"; !overrides.empty() && is_there(path)) {
    TRIPOD_TRY(apply_overrides(path, loaded.catalogue_));
  }
  sort_by_id(loaded.catalogue_);
  const std::string_view others = embedded::enterprise_techniques();
  loaded.enterprise_.ParseFromArray(others.data(), static_cast<int>(others.size()));
  return loaded;
}

void Techniques::adopt(pb::TechniqueCatalogue bundle) {
  sort_by_id(catalogue_);
  for (const pb::TechniqueEntry& entry : entries()) {
    built_in_ids_.insert(entry.id());
    built_in_ids_.insert(entry.replaces().begin(), entry.replaces().end());
  }
  for (pb::TechniqueEntry& entry : *bundle.mutable_techniques()) {
    // One that is new to us stands in for what it replaces, or else asks what its parent does.
    const pb::TechniqueEntry* ours = find(entry.id());
    for (const std::string& id : entry.replaces()) ours = ours != nullptr ? ours : find(id);
    if (ours == nullptr) {
      const pb::TechniqueEntry* parent = find(split_once(entry.id(), ".").first);
      entry.set_minimum(parent != nullptr ? parent->minimum() : pb::Evidence::reachable);
      if (parent != nullptr) *entry.mutable_shown_by() = parent->shown_by();
      continue;
    }
    pb::TechniqueEntry theirs = std::exchange(entry, *ours);
    entry.set_id(theirs.id());
    entry.set_name(theirs.name());
    entry.mutable_tactics()->Swap(theirs.mutable_tactics());
    entry.mutable_replaces()->Swap(theirs.mutable_replaces());
    entry.mutable_description()->swap(*theirs.mutable_description());
    entry.mutable_examples()->Swap(theirs.mutable_examples());
  }
  catalogue_ = std::move(bundle);
}

const pb::TechniqueEntry* Techniques::successor(std::string_view id) const {
  const auto found = std::ranges::find_if(entries(), [&](const pb::TechniqueEntry& entry) {
    return std::ranges::count(entry.replaces(), id) > 0;
  });
  return found != entries().end() ? &*found : nullptr;
}

std::string Techniques::current_id(const std::string& id) const {
  const pb::TechniqueEntry* next = find(id) == nullptr ? successor(id) : nullptr;
  return next != nullptr ? next->id() : id;
}

bool Techniques::may_name(std::string_view id) const {
  return find(id) != nullptr || successor(id) != nullptr || built_in_ids_.contains(id);
}

const pb::TechniqueEntry* Techniques::find(std::string_view id) const {
  const auto found = std::partition_point(entries().begin(), entries().end(),
                                          [&](const auto& entry) { return entry.id() < id; });
  if (found != entries().end() && found->id() == id) return &*found;
  const auto other = std::ranges::find(enterprise(), id, &pb::TechniqueEntry::id);
  return other != enterprise().end() ? &*other : nullptr;
}

pb::Technique Techniques::cite(const pb::TechniqueEntry& entry) const {
  pb::Technique technique;
  technique.set_id(entry.id());
  technique.set_name(entry.name());
  *technique.mutable_tactics() = entry.tactics();
  technique.set_enterprise(
      std::ranges::any_of(enterprise(), [&](const auto& one) { return &one == &entry; }));
  technique.set_attack_version(technique.enterprise() ? enterprise_.attack_version()
                                                      : attack_version());
  return technique;
}

}  // namespace tripod::knowledge
