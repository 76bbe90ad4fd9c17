#include "agents/frameworks.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "agents/describe.h"
#include "base/text.h"

namespace tripod::agents {
namespace {

constexpr int kMaxScripts = 5;
constexpr int kMaxBridges = 12;
constexpr std::size_t kMaxListBytes = 200;

void describe(const pb::AppFramework::Bridge& bridge, llm::Fence& fence) {
  std::vector<std::string_view> capabilities;
  for (const auto& ability : bridge.abilities()) capabilities.emplace_back(ability.capability());
  fence.line("  bridge {} is {} ({})", bridge.name(), bridge.java_class(),
             fmt::join(capabilities, " "));
  if (!bridge.methods().empty())
    fence.line("    offers {}",
               shorten(fmt::to_string(fmt::join(bridge.methods(), " ")), kMaxListBytes));
  for (const pb::CodePoint& use : bridge.uses()) agents::describe("    named in ", use, fence);
}

}  // namespace

void describe(const Frameworks& frameworks, llm::Fence& fence) {
  for (const pb::AppFramework& framework : frameworks) {
    fence.line("{} {}", framework.packer() ? "packed with" : "built on", framework.name());
    for (const auto& script : framework.scripts() | std::views::take(kMaxScripts))
      fence.line("  script {} ({}, {} parts) {}", script.file(), script.format(), script.parts(),
                 script.problem());
    for (const auto& bridge : framework.bridges() | std::views::take(kMaxBridges))
      describe(bridge, fence);
  }
}

std::vector<const knowledge::Passage*> playbooks_of(const Frameworks& frameworks,
                                                    const knowledge::Playbooks& playbooks) {
  std::vector<const knowledge::Passage*> found;
  for (const pb::AppFramework& framework : frameworks) {
    const auto passage =
        std::ranges::find(playbooks.passages(), framework.id(), &knowledge::Passage::playbook);
    if (passage != playbooks.passages().end()) found.push_back(&*passage);
  }
  return found;
}

}  // namespace tripod::agents
