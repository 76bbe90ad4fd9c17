// The allowances in the store. They are laid over a report as it is read and never written into
// one, so adding, removing and expiring each take effect on every report at once.
#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "store/tables.h"
#include "store/terms.h"

namespace tripod::jobs {

using Time = std::chrono::system_clock::time_point;

// `wanted` gives the sample, the rule, the reason, and in `expires` a number of days ("90d"), a
// date or a time in UTC. It replaces an allowance of the same signer, package and rule. Both are
// durable on return.
Result<pb::Allowance> add_allowance(store::Store& store, const pb::Allowance& wanted,
                                    Time now = Time::clock::now());
Result<pb::Allowance> remove_allowance(store::Store& store, const std::string& id);

// The allowances at one moment.
class Allowances {
 public:
  static Result<Allowances> load(const store::Store& store, Time now = Time::clock::now());

  // By package, and then by id. Those that have expired are marked.
  std::vector<pb::Allowance> all() const;

  bool name(const std::string& package) const { return by_package_.contains(package); }

  // The terms of the samples to which an allowance may give another label.
  store::TermRanges packages() const;

  // Makes a stored report what its readers see.
  void present(pb::Report& report) const;
  Result<> present(const store::Store& store, pb::Listing& listing) const;

 private:
  std::map<std::string, std::vector<pb::Allowance>> by_package_;
};

}  // namespace tripod::jobs
