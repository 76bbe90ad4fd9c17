#include "extractor/bridge.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/class_names.h"
#include "base/process.h"
#include "base/split.h"
#include "base/text.h"
#include "extractor/outside_tools.h"
#include "extractor/tool_run.h"

namespace tripod::extractor {
namespace {

using pb::OutsideTool;

constexpr std::size_t kRunsKept = 48;
constexpr std::uint64_t kBytesKept = 1 << 30;
constexpr int kMaxMethods = 200;
constexpr std::uint64_t kLongestInstruction = 16;
constexpr std::size_t kMaxInputBytes = 1 << 30;

// What a tool is handed to list one method.
struct Target {
  pb::Query file;  // Gives its bytes.
  std::map<std::string, std::string> values;
};

Result<pb::Answer> must(pb::Answer answer) {
  if (!answer.error().empty()) return fail("{}", answer.error());
  return answer;
}

bool is_native(const pb::MethodCode& code) {
  return !code.lines().empty() && !code.lines(0).address().empty();
}

std::uint64_t address_of(const pb::CodeLine& line) {
  return std::strtoull(line.address().c_str(), nullptr, 16);
}

// The sample names its classes. This is what DEX allows in a name, less the space, and it keeps
// out every character that a tool could read as more than a name, but for $.
bool is_plain_class(std::string_view descriptor) {
  const auto is_plain = [](char c) {
    return is_alphanumeric(c) || (c & 0x80) != 0 || c == '/' || c == '$' || c == '_' || c == '-';
  };
  return descriptor.size() > 2 && descriptor[0] == 'L' && descriptor[1] != '-' &&
         std::all_of(descriptor.begin(), descriptor.end() - 1, is_plain);
}

Result<Target> locate_class(const OutsideTool& tool, const pb::MethodCode& ours,
                            const pb::Query& query, const Bridge::Ask& ask) {
  const std::string owner = std::string(split_once(ours.method(), ";->").first) + ';';
  if ((uses(tool, "class") || uses(tool, "class_name")) && !is_plain_class(owner)) {
    return fail("the name of its class cannot be put in a command");
  }
  Target target{.values = {{"class", owner}, {"class_name", java_name(owner)}}};
  target.file.set_origin(query.origin());
  target.file.set_kind(pb::Query::class_info);
  target.file.set_subject(owner);
  const pb::Answer found = TRIPOD_TRY(must(ask(target.file)));
  if (found.classes().empty()) return fail("its class was not found");
  target.file.set_kind(pb::Query::file);
  target.file.set_subject(found.classes(0).file());
  return target;
}

Target locate_function(const pb::MethodCode& ours, const pb::Query& query) {
  const std::uint64_t end = address_of(*ours.lines().rbegin()) + kLongestInstruction;
  Target target{.values = {{"start", fmt::format("{:#x}", address_of(ours.lines(0)))},
                           {"end", fmt::format("{:#x}", end)}}};
  target.file.set_origin(query.origin());
  const std::size_t mark = ours.method().rfind('!');
  target.file.set_kind(mark == std::string::npos ? pb::Query::image : pb::Query::file);
  if (mark != std::string::npos) target.file.set_subject(ours.method().substr(0, mark));
  return target;
}

Result<UniqueFd> fetch(pb::Query query, const Bridge::Ask& ask) {
  UniqueFd file = TRIPOD_TRY(memory_file());
  std::size_t bytes = 0;
  do {
    const pb::Answer page = TRIPOD_TRY(must(ask(query)));
    bytes += page.content().size() + 1;
    if (bytes > kMaxInputBytes) return fail("its file is over {} MiB", kMaxInputBytes >> 20);
    TRIPOD_TRY(write_all(file.get(), page.content()));
    query.set_start(page.next());
  } while (query.start() != 0);
  return file;
}

// These show where each method ends, so a tool that fails on one class is still heard on the rest.
bool is_usable_in_part(const OutsideTool& tool) {
  return tool.listing() == OutsideTool::smali || tool.listing() == OutsideTool::dexdump;
}

}  // namespace

pb::Answer Bridge::answer(const std::string& sample, const pb::Query& query, const Ask& ask) {
  Result<pb::Answer> answer = respond(sample, query, ask);
  if (answer) return *std::move(answer);
  pb::Answer refusal;
  refusal.set_error(to_utf8(answer.error().message));
  return refusal;
}

Result<pb::Answer> Bridge::respond(const std::string& sample, const pb::Query& query,
                                   const Ask& ask) {
  const std::vector<OutsideTool> tools = TRIPOD_TRY(outside_tools(settings_));
  pb::Answer answer;
  if (query.kind() == pb::Query::tools && query.tool().empty()) {
    for (const OutsideTool& tool : tools) *answer.add_tools() = info_of(tool);
    return answer;
  }
  const auto named = std::ranges::find(tools, query.tool(), &OutsideTool::name);
  if (named == tools.end()) {
    std::vector<std::string_view> names(tools.size());
    std::ranges::transform(tools, names.begin(), &OutsideTool::name);
    return fail("no tool is named '{}'; there are {}", shorten(printable(query.tool()), 80),
                fmt::join(names, ", "));
  }
  if (query.kind() == pb::Query::tools) {
    *answer.add_tools() = tried(*named);
    return answer;
  }
  OutsideTool tool = *named;
  tool.set_command(0, TRIPOD_TRY(find_program(tool)));
  pb::Query lookup = query;
  lookup.set_kind(pb::Query::method);
  for (const pb::Answer found = TRIPOD_TRY(must(ask(lookup))); const auto& ours : found.methods()) {
    if (found.methods_size() > kMaxMethods || found.next() != 0) {
      return fail("that names over {} methods; name one", kMaxMethods);
    }
    if (ours.lines().empty() || ours.declaration().starts_with("string at ") ||
        is_native(ours) != (tool.code() == OutsideTool::native)) {
      continue;
    }
    Result<pb::MethodCode> theirs = list(sample, tool, ours, query, ask);
    pb::MethodCode& code = *answer.add_methods();
    if (theirs) code.Swap(&*theirs);
    if (!theirs) code.set_problem(to_utf8(theirs.error().message));
    code.set_method(ours.method());
  }
  if (!answer.methods().empty()) return answer;
  return fail("{} reads {} code, and '{}' has none", tool.name(),
              OutsideTool::Code_Name(tool.code()), shorten(printable(query.subject()), 200));
}

pb::ToolInfo Bridge::tried(const OutsideTool& tool) {
  pb::ToolInfo info = info_of(tool);
  const std::lock_guard lock(trial_mutex_);
  if (!info.problem().empty() || working_.contains(tool.name())) return info;
  if (const Result<> runs = try_out(tool, settings_); runs) {
    working_.insert(tool.name());
  } else {
    info.set_problem(to_utf8(runs.error().message));
  }
  return info;
}

std::shared_ptr<Bridge::Run> Bridge::run_for(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(runs_, key, &Run::key);
  std::shared_ptr<Run> run = found == runs_.end() ? std::make_shared<Run>(key) : *found;
  std::erase(runs_, run);
  runs_.push_front(run);
  std::size_t kept = 1;
  for (std::uint64_t bytes = run->bytes; kept < std::min(runs_.size(), kRunsKept); ++kept) {
    bytes += runs_[kept]->bytes;
    if (bytes > kBytesKept) break;
  }
  runs_.resize(kept);
  return run;
}

Result<> Bridge::start(const OutsideTool& tool, const UniqueFd& input, Run& run) const {
  const ToolOutput output = TRIPOD_TRY(run_tool(tool, input, settings_));
  run.problem = output.problem;
  if (output.bytes == 0 && run.problem.empty()) run.problem = "it listed no code for this";
  if (output.bytes == 0 || (!run.problem.empty() && !is_usable_in_part(tool))) return {};
  ChildPlan reading{sibling_program("tripod-extractor-listing"), {}, settings_};
  reading.setup.set_listing(tool.listing());
  Outcome<std::unique_ptr<Child>> reader = Child::start(reading, path_of(output.listing));
  if (!reader) {
    run.problem = reader.error().message();
    return {};
  }
  run.reader = *std::move(reader);
  run.bytes = output.bytes;
  return {};
}

Result<pb::MethodCode> Bridge::list(const std::string& sample, OutsideTool tool,
                                    const pb::MethodCode& ours, const pb::Query& query,
                                    const Ask& ask) {
  const Target target = is_native(ours) ? locate_function(ours, query)
                                        : TRIPOD_TRY(locate_class(tool, ours, query, ask));
  std::vector<std::string> command(tool.command().begin(), tool.command().end());
  if (ours.thumb()) {
    command.insert(command.begin() + 1, tool.thumb_arguments().begin(),
                   tool.thumb_arguments().end());
  }
  tool.clear_command();
  for (const std::string& word : command) tool.add_command(fill_in(word, target.values));

  const std::shared_ptr<Run> run =
      run_for(sample + '\0' + target.file.SerializeAsString() + tool.SerializeAsString());
  const std::lock_guard lock(run->mutex);
  if (!run->reader && run->problem.empty()) {
    TRIPOD_TRY(start(tool, TRIPOD_TRY(fetch(target.file, ask)), *run));
  }
  if (!run->reader) return fail("{}", run->problem);
  pb::Query lookup;
  lookup.set_subject(ours.method());
  Outcome<pb::Answer> read = run->reader->answer(lookup);
  if (!read || read->methods_size() != 1) {
    run->reader.reset();
    return fail("its output could not be read{}", read ? "" : ": " + read.error().message());
  }
  pb::MethodCode code = std::move(*read->mutable_methods(0));
  if (code.lines().empty() && !run->problem.empty()) return fail("{}", run->problem);
  if (tool.listing() != OutsideTool::addressed) return code;
  const auto is_outside = [&ours](const pb::CodeLine& line) {
    return address_of(line) < address_of(ours.lines(0)) ||
           address_of(line) > address_of(*ours.lines().rbegin());
  };
  auto& lines = *code.mutable_lines();
  lines.erase(std::remove_if(lines.begin(), lines.end(), is_outside), lines.end());
  if (lines.empty()) return fail("it listed no code for this");
  return code;
}

}  // namespace tripod::extractor
