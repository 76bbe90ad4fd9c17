// The additive policy: what each finding weighs, and what their sum means.
#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"
#include "proto/policy.pb.h"

namespace tripod::verdict {

class Policy {
 public:
  // The built-in policy, with the keys that `overrides`/policy.yaml sets. An Error names the file
  // and the mistake.
  static Result<Policy> load(const std::filesystem::path& overrides = {});

  // A digest of its values, so a comment or a new build does not change it.
  const std::string& version() const { return version_; }

  // Weighs the findings, records the thresholds and the version, and judges the report. Returns
  // whether it now says anything else than it did, the version aside.
  bool apply(pb::Report& report) const;

 private:
  std::uint32_t weigh(const pb::Finding& finding) const;

  pb::Policy values_;
  std::string version_;
};

}  // namespace tripod::verdict
