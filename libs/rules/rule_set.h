// The rules in force, and their findings on a Bundle.
#pragma once

#include <filesystem>
#include <vector>

#include "rules/lint.h"
#include "rules/patterns.h"

namespace tripod::rules {

// Immutable, so threads may share it.
class RuleSet {
 public:
  // The built-in rules. Those under `overrides`/rules replace the ones of the same id, or add to
  // them. A rule that fails the lint is an error that names its file.
  static Result<RuleSet> load(const std::filesystem::path& overrides, Catalogue catalogue,
                              const IsTechnique& is_technique);

  // Likewise for the rules in `folder` itself, but it goes on after a bad rule, and adds to
  // `mistakes`. If there are any, match() must not be called.
  static Result<RuleSet> read(const std::filesystem::path& folder, Catalogue catalogue,
                              const IsTechnique& is_technique, std::vector<Error>& mistakes);

  // One finding for each rule that matches `bundle` or a child of it, in order of id, and then for
  // each YARA rule. They are not yet verified, and their techniques hold only ids.
  std::vector<pb::Finding> match(const pb::Bundle& bundle) const;

  const RulesById& rules() const { return rules_; }
  const Catalogue& catalogue() const { return catalogue_; }
  // Where each rule that is not built in came from, by id.
  const std::map<std::string, std::filesystem::path>& files() const { return files_; }

 private:
  Result<> add_file(const std::filesystem::path& folder, const std::filesystem::path& path);

  std::map<std::string, std::filesystem::path> files_;
  Catalogue catalogue_;
  RulesById rules_;
  Patterns patterns_;
};

}  // namespace tripod::rules
