#include "agents/tools.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "agents/describe.h"
#include "agents/excerpts.h"
#include "agents/frameworks.h"
#include "agents/origins.h"
#include "base/text.h"
#include "knowledge/enterprise.h"
#include "verdict/threads.h"

namespace tripod::agents {
namespace {

struct Tool {
  std::string_view name;
  pb::Query::Kind kind;
};

constexpr auto kTools = std::to_array<Tool>({{"function", pb::Query::method},
                                             {"callers", pb::Query::callers},
                                             {"callees", pb::Query::callees},
                                             {"class", pb::Query::class_info},
                                             {"field_uses", pb::Query::field_uses},
                                             {"search", pb::Query::search},
                                             {"strings", pb::Query::strings},
                                             {"leaks", pb::Query::leaks},
                                             {"manifest", pb::Query::manifest},
                                             {"frameworks", pb::Query::frameworks},
                                             {"files", pb::Query::files},
                                             {"file", pb::Query::file},
                                             {"techniques", pb::Query::no_kind}});

constexpr std::uint32_t kMaxItems = 20;
constexpr std::size_t kMaxLines = 80;
constexpr std::uint32_t kFilePageBytes = 1000;
constexpr int kMaxUses = 3;
constexpr std::size_t kMaxStringBytes = 200;

void describe(const pb::ClassInfo& info, llm::Fence& fence) {
  fence.line("class {} extends {}", info.name(), info.superclass());
  for (const std::string& name : info.interfaces()) fence.line("  implements {}", name);
  for (const std::string& name : info.methods()) fence.line("  {}", name);
  for (const std::string& name : info.fields()) fence.line("  field {}", name);
}

void describe(const pb::Answer& answer, std::uint32_t offset, llm::Fence& fence) {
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
  for (const pb::Flow& flow : answer.leaks()) agents::describe(flow, fence);
  agents::describe(answer.app(), fence);
  for (const pb::Binary& binary : answer.binaries()) agents::describe(binary, fence);
  agents::describe(answer.frameworks(), fence);
  for (const pb::FileEntry& file : answer.files()) {
    fence.line("{} ({}, {} bytes)", file.name(), file.type(), file.size());
  }
  const std::string_view content = answer.content();
  for (std::size_t at = 0; at < content.size(); at += kMaxStringBytes) {
    fence.line("{}", content.substr(at, kMaxStringBytes));
  }
}

// What a tool that browses files could not do.
bool is_analysis(pb::Query::Kind kind) {
  return kind == pb::Query::callers || kind == pb::Query::callees ||
         kind == pb::Query::field_uses || kind == pb::Query::leaks;
}

bool needs_subject(pb::Query::Kind kind) {
  return kind != pb::Query::strings && kind != pb::Query::leaks && kind != pb::Query::manifest &&
         kind != pb::Query::files && kind != pb::Query::frameworks;
}

Result<std::string> look_up(pb::Query::Kind kind, const pb::Action& action, const Context& context,
                            std::size_t max_bytes, const std::string& origin) {
  pb::Query query = query_of(kind, llm::restore(action.subject()), origin);
  if (kind != pb::Query::method) query.set_start(action.offset());
  query.set_limit(kind == pb::Query::file ? kFilePageBytes : kMaxItems);
  const pb::Answer answer = TRIPOD_TRY(context.ask(query));
  // The extractor's own words would repeat the subject, which then would count as shown.
  if (!answer.error().empty()) {
    return "The app itself has no such thing. Search for a part of the name.\n";
  }
  llm::Fence fence(max_bytes);
  describe(answer, action.offset(), fence);
  const bool has_more = answer.next() != 0 && kind != pb::Query::method;
  return fence.text() + (has_more ? fmt::format("More at offset {}.\n", answer.next()) : "");
}

}  // namespace

std::vector<std::string> tool_names(const pb::ModelSettings& model) {
  std::vector<std::string> names;
  for (const Tool& tool : kTools) {
    const bool is_withheld =
        tool.kind == pb::Query::no_kind
            ? verdict::lacks(model, pb::ModelSettings::knowledge)
            : is_analysis(tool.kind) && verdict::lacks(model, pb::ModelSettings::semantics);
    if (!is_withheld) names.emplace_back(tool.name);
  }
  return names;
}

Result<std::string> retrieve(const Context& context, const knowledge::Retriever& retriever,
                             std::string_view query, pb::Thread& thread) {
  const knowledge::Embedder embedder{llm::embedder_name(context.model.settings()),
                                     [&](const auto& texts) { return context.model.embed(texts); }};
  std::string text;
  const auto found = context.is_native
                         ? knowledge::search_enterprise(context.resources.techniques, query)
                         : TRIPOD_TRY(retriever.search(query, embedder));
  for (const pb::TechniqueEntry* technique : found) {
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
  if (action.subject().empty() && needs_subject(tool->kind)) return "The subject is empty.\n";
  const std::string found =
      TRIPOD_TRY(tool->kind == pb::Query::no_kind
                     ? retrieve(context, retriever, action.subject(), thread)
                     : look_up(tool->kind, action, context, max_bytes, thread.lead().origin()));
  return found.empty() ? "Nothing was found.\n" : found;
}

}  // namespace tripod::agents
