// A sample's facts as lines of a prompt.
#pragma once

#include <string>
#include <string_view>

#include "llm/fence.h"
#include "proto/knowledge.pb.h"
#include "proto/task.pb.h"

namespace tripod::agents {

// An app's own permissions, actions and components start with its package.
inline std::string_view last_part(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

// "\n`heading`:\n" and the fence, or nothing if it has no lines.
std::string section(std::string_view heading, const llm::Fence& fence);

// "T1430 Location Tracking: Finds out where the device is.\n"
std::string describe(const pb::TechniqueEntry& technique);

// "exported receiver of BOOT_COMPLETED, with no user action seen"
std::string trigger_of(const pb::Route& route);

// "sms.read flows to network.send"
std::string direction_of(const pb::Flow& flow);

void describe(std::string_view prefix, const pb::CodePoint& point, llm::Fence& fence);
void describe(const pb::Route& route, llm::Fence& fence);
void describe(const pb::Flow& flow, llm::Fence& fence);
void describe(const pb::MethodFacts& facts, llm::Fence& fence);

// A citation of the manifest or of a file.
std::string describe_fact(const pb::Evidence& cited);

// Permissions and components, by the last parts of their names. No package, label or version.
void describe(const pb::App& app, llm::Fence& fence);
void describe(const pb::Binary& binary, llm::Fence& fence);
// Whichever of the two the sample is.
void describe_sample(const pb::Bundle& bundle, llm::Fence& fence);

}  // namespace tripod::agents
