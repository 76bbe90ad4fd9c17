// The live Android techniques of ATT&CK Mobile, by id. A program that uses only this header loads
// neither FAISS nor OpenBLAS; searching is in retriever.h.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "base/result.h"
#include "proto/knowledge.pb.h"

namespace tripod::knowledge {

// Where `tripod knowledge import` keeps a bundle, as a serialized TechniqueCatalogue.
inline std::filesystem::path import_path(const std::filesystem::path& data_dir) {
  return data_dir / "knowledge" / "attack.binpb";
}

// Immutable, so threads may share it.
class Techniques {
 public:
  // The built-in catalogue, under the bundle imported into `data_dir` if there is one. Entries in
  // `overrides`/techniques.yaml, if there is such a file, replace those of the same id or add to
  // them.
  static Result<Techniques> load(const std::filesystem::path& overrides = {},
                                 const std::filesystem::path& data_dir = {});

  // As load() would give if `bundle` were imported. The bundle says which techniques are live and
  // what they are called; those that are built in keep their minimum, summary and keywords.
  static Result<Techniques> with_bundle(pb::TechniqueCatalogue bundle,
                                        const std::filesystem::path& overrides = {});

  // The successor of `id` if it was revoked, and otherwise `id`.
  std::string current_id(const std::string& id) const;

  // Whether a rule may name `id`: it is live, has a live successor, or is built in. So an import
  // that drops a technique breaks no rule.
  bool may_name(std::string_view id) const;

  // Null unless `id` is a live Android technique, or one of enterprise().
  const pb::TechniqueEntry* find(std::string_view id) const;

  // `entry` as a report names it.
  pb::Technique cite(const pb::TechniqueEntry& entry) const;

  // Sorted by id.
  const auto& entries() const { return catalogue_.techniques(); }
  // Those of ATT&CK Enterprise for stand-alone binaries. No import changes them.
  const auto& enterprise() const { return enterprise_.techniques(); }
  const std::string& attack_version() const { return catalogue_.attack_version(); }
  // Empty unless a bundle is imported.
  const std::string& source() const { return catalogue_.source(); }

 private:
  void adopt(pb::TechniqueCatalogue bundle);
  const pb::TechniqueEntry* successor(std::string_view id) const;

  pb::TechniqueCatalogue catalogue_;
  pb::TechniqueCatalogue enterprise_;
  std::set<std::string, std::less<>> built_in_ids_;  // Filled only under an import.
};

}  // namespace tripod::knowledge
