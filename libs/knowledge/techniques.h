// The live Android techniques of ATT&CK Mobile, by id. A program that uses only this header loads
// neither FAISS nor OpenBLAS; searching is in retriever.h.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"
#include "proto/knowledge.pb.h"

namespace tripod::knowledge {

// Immutable, so threads may share it.
class Techniques {
 public:
  // The built-in catalogue. Entries in `overrides`/techniques.yaml, if there is such a file,
  // replace those of the same id or add to them.
  static Result<Techniques> load(const std::filesystem::path& overrides = {});

  // Null unless `id` is a live Android technique.
  const pb::TechniqueEntry* find(std::string_view id) const;

  // `entry` as a report names it.
  pb::Technique cite(const pb::TechniqueEntry& entry) const;

  // Sorted by id.
  const auto& entries() const { return catalogue_.techniques(); }
  const std::string& attack_version() const { return catalogue_.attack_version(); }

 private:
  pb::TechniqueCatalogue catalogue_;
};

}  // namespace tripod::knowledge
