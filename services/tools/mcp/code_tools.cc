// A tool for each Query.
#include <array>

#include "client/cited_code.h"
#include "client/records.h"
#include "llm/fence.h"
#include "tools/mcp/tool.h"

namespace tripod::mcp {
namespace {

struct QueryTool {
  const char* name;
  pb::Query::Kind kind;
  const char* subject;  // Null if it takes none.
  const char* help;
};

constexpr const char* kMethod =
    "Lpkg/Class;->name(I)V. The prototype may be left out, and the class written pkg.Class";
constexpr const char* kDisassemblers =
    "baksmali or dexdump for DEX, llvm-objdump or objdump for native code, or one that the user "
    "has added";
constexpr std::uint32_t kBytesInRow = 16;

constexpr auto kQueryTools = std::to_array<QueryTool>({
    {"read_manifest", pb::Query::manifest, nullptr,
     "The package, permissions, components and signers"},
    {"count_code", pb::Query::index, nullptr, "How many classes, methods and calls there are"},
    {"list_classes", pb::Query::classes, nullptr,
     "Every class, the app's own before its libraries'"},
    {"read_class", pb::Query::class_info, "Lpkg/Class; or pkg.Class",
     "A class's supertypes, fields and methods"},
    {"read_method", pb::Query::method, kMethod,
     "A method as Java-like code. Each line starts with its offset, in hex"},
    {"disassemble", pb::Query::tool_code, kMethod,
     "A method or native function as an independent disassembler lists it, to check read_method "
     "against. Each line starts with its offset, in hex"},
    {"find_callers", pb::Query::callers, kMethod,
     "The calls to a method, which may be one of Android's"},
    {"find_callees", pb::Query::callees, kMethod, "The calls that a method makes"},
    {"find_field_uses", pb::Query::field_uses, "Lpkg/Class;->name",
     "Where a field is read and written"},
    {"search_code", pb::Query::search, "The text to look for",
     "Strings, classes and methods that hold a text"},
    {"list_strings", pb::Query::strings, nullptr, "Every string that code loads, and where"},
    {"list_leaks", pb::Query::leaks, nullptr, "Paths by which private data leaves the app"},
    {"list_frameworks", pb::Query::frameworks, nullptr,
     "Frameworks and packers, with their scripts and bridges. read_method takes a script's name"},
    {"list_files", pb::Query::files, nullptr, "The files in the app, with their types and sizes"},
    {"list_binaries", pb::Query::binaries, nullptr,
     "Native code: its format, sections, imports, exports and JNI functions"},
    {"read_file", pb::Query::file, "A name from list_files", "A file's bytes, 16 to a row"},
});

Result<Page> ask(pb::Query::Kind kind, client::Session& session, const pb::ToolArguments& given) {
  const client::Jobs jobs = TRIPOD_TRY(client::find_jobs(session, given.sample()));
  pb::Query query;
  query.set_kind(kind);
  query.set_subject(llm::restore(given.subject()));
  query.set_origin(llm::restore(given.origin()));
  query.set_tool(given.tool());
  query.set_start(TRIPOD_TRY(start_of(given)));
  query.set_limit(limit_of(given) * (kind == pb::Query::file ? kBytesInRow : 1));
  const auto answer = TRIPOD_TRY(client::put_query(session, jobs.front().sha256(), query));
  return Page{.sample_text = render::terminal(query, answer, {}),
              .next = answer.next() == 0 ? "" : std::to_string(answer.next())};
}

}  // namespace

void add_code_tools(std::vector<Tool>& tools) {
  for (const QueryTool& tool : kQueryTools) {
    std::vector<Parameter> parameters = {sample_parameter(), origin_parameter()};
    if (tool.subject != nullptr) parameters.push_back({"subject", tool.subject, true});
    if (tool.kind == pb::Query::tool_code) parameters.push_back({"tool", kDisassemblers, true});
    const bool has_pages = tool.kind != pb::Query::manifest && tool.kind != pb::Query::index &&
                           tool.kind != pb::Query::tool_code;
    tools.push_back({tool.name, tool.help, has_pages ? paged(parameters) : parameters,
                     std::bind_front(ask, tool.kind)});
  }
}

}  // namespace tripod::mcp
