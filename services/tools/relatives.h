// Finding a sample's relatives.
#pragma once

#include "client/session.h"
#include "proto/similar.pb.h"

namespace tripod::tools {

struct RelativesWanted {
  std::uint32_t limit = 10;
  std::uint32_t least_percent = 30;
};

// The most similar first, each without its differences.
Result<std::vector<pb::Relative>> find_relatives(client::Session& session, const pb::Report& sample,
                                                 const RelativesWanted& wanted);

// `other` as a relative of `sample`, with its differences.
pb::Relative compare(const pb::Report& sample, const pb::Report& other);

}  // namespace tripod::tools
