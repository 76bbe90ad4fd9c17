#include "rules/followed_flows.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "proto/flow_models.pb.h"
#include "proto/native.pb.h"
#include "rules/lists.h"

namespace tripod::embedded {
std::string_view followed_in_apps();
std::string_view followed_in_binaries();
}  // namespace tripod::embedded

namespace tripod::rules {
namespace {

using Ids = google::protobuf::RepeatedPtrField<std::string>;

struct Pair {
  std::string from;
  std::string to;
  bool implicit;
};

// An app's Bundle holds the flows of its native libraries too.
std::vector<Pair> followed_pairs(bool is_native) {
  std::vector<Pair> pairs;
  const auto add = [&](const Ids& sources, const Ids& sinks, bool implicit) {
    for (const std::string& from : sources) {
      for (const std::string& to : sinks) {
        if (from != to) pairs.push_back({from, to, implicit});
      }
    }
  };
  pb::NativeModels binaries;
  binaries.ParseFromString(std::string(embedded::followed_in_binaries()));
  for (const auto& interest : binaries.interests()) add(interest.from(), interest.to(), false);
  pb::FlowModels apps;
  if (!is_native) apps.ParseFromString(std::string(embedded::followed_in_apps()));
  for (const pb::FlowInterest& interest : apps.interests()) {
    add(interest.from(), interest.to(), false);
    add(interest.from(), interest.selects(), true);
  }
  return pairs;
}

// Each name as a list of its own, or one empty list.
std::vector<Ids> one_by_one(const Ids& names) {
  std::vector<Ids> lists(std::max(names.size(), 1));
  for (int i = 0; i < names.size(); ++i) *lists[i].Add() = names[i];
  return lists;
}

Result<> check_ends(Ids from, Ids to, bool or_implicit, std::span<const Pair> pairs,
                    const Catalogue& catalogue) {
  const auto named = [](const Ids& names) {
    return names.empty() ? "anything" : fmt::format("'{}'", fmt::join(names, "', '"));
  };
  const std::string source = named(from);
  const std::string sink = named(to);
  catalogue.expand_groups(from);
  catalogue.expand_groups(to);
  std::set<std::string_view> sources;
  std::set<std::string_view> sinks;
  bool selects = false;
  for (const Pair& pair : pairs) {
    sources.insert(pair.from);
    if (!allows(from, pair.from)) continue;
    if (pair.implicit && !or_implicit) {
      selects |= allows(to, pair.to);
    } else if (allows(to, pair.to)) {
      return {};
    } else {
      sinks.insert(pair.to);
    }
  }
  if (selects) {
    return fail("data from {} is only seen to decide whether {} runs; add 'or_implicit: true'",
                source, sink);
  }
  if (sinks.empty()) {
    return fail("data from {} is never followed; test it with 'uses', or start from one of {}",
                source, fmt::join(sources, ", "));
  }
  return fail("data from {} is never followed to {}; test that with 'uses', or end at one of {}",
              source, sink, fmt::join(sinks, ", "));
}

}  // namespace

Result<> check_followed(const pb::FlowTest& test, bool is_native, const Catalogue& catalogue) {
  const std::vector<Pair> pairs = followed_pairs(is_native);
  for (const Ids& from : one_by_one(test.from()))
    TRIPOD_TRY(check_ends(from, test.to(), test.or_implicit(), pairs, catalogue));
  for (const Ids& to : one_by_one(test.to()))
    TRIPOD_TRY(check_ends(test.from(), to, test.or_implicit(), pairs, catalogue));
  return {};
}

}  // namespace tripod::rules
