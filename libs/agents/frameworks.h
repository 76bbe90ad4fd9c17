// What an agent is told of an app's frameworks.
#pragma once

#include "knowledge/playbooks.h"
#include "llm/fence.h"
#include "proto/bundle.pb.h"

namespace tripod::agents {

using Frameworks = google::protobuf::RepeatedPtrField<pb::AppFramework>;

void describe(const Frameworks& frameworks, llm::Fence& fence);

// The first passage of the playbook that is named after each.
std::vector<const knowledge::Passage*> playbooks_of(const Frameworks& frameworks,
                                                    const knowledge::Playbooks& playbooks);

}  // namespace tripod::agents
