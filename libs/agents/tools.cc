#include "agents/tools.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "agents/describe.h"
#include "agents/excerpts.h"
#include "base/text.h"

namespace tripod::agents {
namespace {

struct Tool {
  std::string_view name;
  pb::Query::Kind kind;
};

constexpr auto kTools = std::to_array<Tool>({{"function", pb::Query::method},
                                             {"callers", pb::Query::callers},
                                             {"class", pb::Query::class_info},
                                             {"field_uses", pb::Query::field_uses},
                                             {"search", pb::Query::search},
                                             {"techniques", pb::Query::no_kind}});

constexpr std::uint32_t kMaxItems = 20;
constexpr std::size_t kMaxLines = 80;
constexpr int kMaxUses = 3;
constexpr std::size_t kMaxStringBytes = 200;

void describe(const pb::ClassInfo& info, llm::Fence& fence) {
  fence.line("class {} extends {}", info.name(), info.superclass());
  for (const std::string& name : info.interfaces()) fence.line("  implements {}", name);
  for (const std::string& name : info.methods()) fence.line("  {}", name);
  for (const std::string& name : info.fields()) fence.line("  field {}", name);
}

void describe(const pb::Answer& answer, std::uint32_t offset, llm::Fence& fence) {
  if (!answer.error().empty()) fence.line("{}", answer.error());
  for (const pb::MethodCode& code : answer.methods())
    agents::describe(code, {offset}, kMaxLines, fence);
  for (const pb::ClassInfo& info : answer.classes()) describe(info, fence);
  for (const pb::CodePoint& point : answer.points()) agents::describe("", point, fence);
  for (const pb::StringInfo& text : answer.strings()) {
    fence.line("\"{}\"", shorten(text.value(), kMaxStringBytes));
    for (const pb::CodePoint& use : text.uses() | std::views::take(kMaxUses)) {
      agents::describe("  in ", use, fence);
    }
  }
  for (const std::string& name : answer.names()) fence.line("{}", name);
  if (answer.next() != 0) fence.line("... and more");
}

}  // namespace

std::vector<std::string> tool_names() {
  std::vector<std::string> names;
  names.reserve(kTools.size());
  for (const Tool& tool : kTools) names.emplace_back(tool.name);
  return names;
}

Result<std::string> retrieve(const Context& context, const knowledge::Retriever& retriever,
                             std::string_view query, pb::Thread& thread) {
  const knowledge::Embedder embedder{llm::embedder_name(context.model.settings()),
                                     [&](const auto& texts) { return context.model.embed(texts); }};
  std::string text;
  for (const pb::TechniqueEntry* technique : TRIPOD_TRY(retriever.search(query, embedder))) {
    text += describe(*technique);
    if (std::ranges::count(thread.retrieved(), technique->id()) == 0) {
      thread.add_retrieved(technique->id());
    }
  }
  return text;
}

Result<std::string> use_tool(const pb::Action& action, const Context& context,
                             const knowledge::Retriever& retriever, std::size_t max_bytes,
                             pb::Thread& thread) {
  const auto tool = std::ranges::find(kTools, action.tool(), &Tool::name);
  if (tool == kTools.end()) return fail("there is no tool named {}", printable(action.tool()));
  if (action.subject().empty()) return "The subject is empty.\n";

  std::string found;
  if (tool->kind == pb::Query::no_kind) {
    found = TRIPOD_TRY(retrieve(context, retriever, action.subject(), thread));
  } else {
    pb::Query query;
    query.set_kind(tool->kind);
    query.set_subject(llm::restore(action.subject()));
    query.set_origin(thread.lead().origin());
    query.set_limit(kMaxItems);
    llm::Fence fence(max_bytes);
    describe(TRIPOD_TRY(context.ask(query)), action.offset(), fence);
    found = fence.text();
  }
  return found.empty() ? "Nothing was found.\n" : found;
}

}  // namespace tripod::agents
