#include "extractor/tool_run.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/process.h"
#include "base/text.h"
#include "extractor/outside_tools.h"
#include "proto/extractor.pb.h"

namespace tripod::extractor {
namespace {

using pb::OutsideTool;

constexpr const char* kJail = "tripod-extractor-jail";

// A listing can be thirty times the size of its file, so it is kept on disk.
Result<UniqueFd> unnamed_file() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "tripod-listing-XXXXXX";
  UniqueFd file(error ? -1 : mkostemp(name.data(), O_CLOEXEC));
  if (!file) {
    return fail("there is no folder for its output; set TMPDIR to one that can be written");
  }
  unlink(name.c_str());
  return file;
}

// A header, and a map that lists the two of them. The fields are at their place in words.
Result<UniqueFd> empty_dex() {
  constexpr std::uint32_t kHeaderBytes = 0x70;
  constexpr std::uint32_t kMapBytes = 28;
  std::array<std::uint32_t, (kHeaderBytes + kMapBytes) / 4> words = {
      0x0a786564, 0x00353330, 0x0f2f0391};  // "dex\n035", and the Adler-32 of the rest.
  words[8] = kHeaderBytes + kMapBytes;
  words[9] = kHeaderBytes;
  words[10] = 0x12345678;
  words[13] = kHeaderBytes;
  std::ranges::copy(
      std::to_array<std::uint32_t>({kMapBytes, kHeaderBytes, 2, 0, 1, 0, 0x1000, 1, kHeaderBytes}),
      words.begin() + 26);
  UniqueFd file = TRIPOD_TRY(memory_file());
  TRIPOD_TRY(write_all(file.get(), {reinterpret_cast<const char*>(words.data()), sizeof words}));
  return file;
}

// A service manager can forbid it, to a process and all that it starts.
bool may_make_code() {
  void* page =
      mmap(nullptr, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return page != MAP_FAILED && munmap(page, 1) == 0;
}

}  // namespace

Result<UniqueFd> memory_file() {
  UniqueFd file(memfd_create("tripod", MFD_CLOEXEC));
  if (!file) return fail_errno("memfd_create");
  return file;
}

std::string path_of(const UniqueFd& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

Result<ToolOutput> run_tool(const OutsideTool& tool, const UniqueFd& input,
                            const pb::ExtractorSettings& limits) {
  pb::JailPlan plan;
  *plan.mutable_tool() = tool;
  plan.set_input_name(tool.code() == OutsideTool::dex ? "input.dex" : "input.bin");
  plan.set_memory_mib(limits.memory_mib());
  plan.set_timeout_seconds(limits.timeout_seconds());
  const UniqueFd plan_file = TRIPOD_TRY(memory_file());
  TRIPOD_TRY(write_all(plan_file.get(), plan.SerializeAsString()));
  lseek(plan_file.get(), 0, SEEK_SET);
  ToolOutput output{TRIPOD_TRY(unnamed_file())};
  const UniqueFd complaint = TRIPOD_TRY(memory_file());
  const pid_t jail = TRIPOD_TRY(
      spawn({sibling_program(kJail)},
            {.descriptors = {input.get(), output.listing.get(), complaint.get(), plan_file.get()},
             .new_session = true}));
  if (const Result<> ended = wait_for(jail); !ended) {
    const std::string said = read_file(path_of(complaint)).value_or("");
    output.problem = "it " + (said.empty() ? ended.error().message : printable(said));
  }
  output.bytes = std::max<off_t>(lseek(output.listing.get(), 0, SEEK_END), 0);
  return output;
}

Result<> try_out(OutsideTool tool, const pb::ExtractorSettings& limits) {
  tool.set_command(0, TRIPOD_TRY(find_program(tool)));
  if (tool.listing() == OutsideTool::text || uses(tool, "class") || uses(tool, "class_name")) {
    return {};
  }
  for (std::string& word : *tool.mutable_command()) {
    word = fill_in(word, {{"start", "0x0"}, {"end", "0x10"}});
  }
  const UniqueFd input = TRIPOD_TRY(
      tool.code() == OutsideTool::dex ? empty_dex() : open_file(sibling_program(kJail), O_RDONLY));
  const std::string problem = TRIPOD_TRY(run_tool(tool, input, limits)).problem;
  if (problem.empty()) return {};
  if (!may_make_code()) {
    return fail(
        "it does not run here, where no program may make code as a JVM must. Under systemd, add "
        "MemoryDenyWriteExecute=no to [Service] with 'systemctl edit tripodd' (or tripod-node), "
        "and restart it; or disable the tool in extractor.tools. On a trial, {}",
        problem);
  }
  return fail("it does not run here: {}, or change extractor.tools. On a trial, {}",
              how_to_install(tool), problem);
}

}  // namespace tripod::extractor
