// The checks on one claim that need no model.
#pragma once

#include <set>

#include "audit/citations.h"
#include "audit/finder.h"
#include "knowledge/techniques.h"

namespace tripod::audit {

// What a citation comes to.
struct Check {
  pb::Citation::Result result = pb::Citation::unchecked;
  std::string detail;
  std::vector<pb::Evidence> evidence;
  // If it names code: the sample's methods of that name, and the places that call it.
  const Finder::Found* defined = nullptr;
  const Finder::Found* callers = nullptr;
  const Finder::Found* type = nullptr;  // If it names a class of the sample.
};

inline Check holds(std::string detail) { return {pb::Citation::holds, std::move(detail)}; }
inline Check wrong(std::string detail) { return {pb::Citation::wrong, std::move(detail)}; }
inline Check unchecked(std::string detail) { return {pb::Citation::unchecked, std::move(detail)}; }

// What the catalogue knows of Android, by the last part of each name.
struct KnownNames {
  std::set<std::string> permissions;
  std::set<std::string> classes;
};

// What a check may use. All must outlive it.
struct Grounds {
  Finder& finder;
  const knowledge::Techniques& techniques;
  const KnownNames& known;
};

// For what was looked for in vain: wrong, unless it may be no name, or lie where nothing was read.
Check not_found(const Cited& cited, const Finder& finder, std::string_view what);

// Any citation but an address or a call, which need the others of their claim.
Result<Check> check_named(const Cited& cited, const Grounds& grounds);

// A class, a method, a field or a package. Nothing if the sample has none of that name.
Result<std::optional<Check>> find_code(const std::string& name, Finder& finder);

// A method that is cited with no class, beside the class `type`: that class's, or else its calls.
Result<Check> within_class(const std::string& name, Check method, const Check& type,
                           Finder& finder);

// `others` are the checks of the claim's other citations, the nearest first.
Result<Check> check_address(const Cited& cited, const std::vector<Check>& others, Finder& finder);

// That `caller`, a method or a class of the sample, leads to `callee`.
Result<Check> check_call(const Check& caller, const Check& callee, Finder& finder);

// The claim that `statement` makes, with each citation checked.
Result<pb::AuditedClaim> check_statement(const Statement& statement, const Grounds& grounds);

// Adds a citation to `claim`, with what came of it.
void record(pb::Citation citation, const Check& check, pb::AuditedClaim& claim);

}  // namespace tripod::audit
