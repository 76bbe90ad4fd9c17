// How each kind of fact is written as Evidence. Rules cite through these, and the verifier reads
// the grade that a fact supports from them. None sets `origin`.
#pragma once

#include <string>

#include "proto/report.pb.h"

namespace tripod::rules {

// An instruction, which is `reachable` if there is a route to it and otherwise `present`.
pb::Evidence cite(const pb::CodePoint& at, const std::string& capability, const pb::Route* route);

// The flow's sink, with every step from the source. An implicit flow shows no data arriving, so it
// is only `reachable`.
pb::Evidence cite(const pb::Flow& flow, const pb::Route* route);

pb::Evidence cite_permission(const std::string& name);
pb::Evidence cite(const pb::Component& component);
pb::Evidence cite(const pb::App& app);
pb::Evidence cite(const pb::Anomaly& anomaly);
pb::Evidence cite(const pb::Gap& gap);
pb::Evidence cite(const pb::Signer& signer);
pb::Evidence cite(const pb::YaraMatch& match);
pb::Evidence cite(const pb::FileEntry& file);
pb::Evidence cite(const pb::Indicator& indicator);

// Equal for two citations that point at the same place and say the same of it.
std::string identity(const pb::Evidence& evidence);

}  // namespace tripod::rules
