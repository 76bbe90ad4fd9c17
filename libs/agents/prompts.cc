#include "agents/prompts.h"

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "base/file.h"
#include "base/text.h"

namespace tripod::embedded {
std::string_view common_prompt();
std::string_view manifest_prompt();
std::string_view explorer_prompt();
std::string_view question_prompt();
std::string_view single_prompt();
std::string_view reviewer_prompt();
std::string_view summarizer_prompt();
std::string_view discovery_prompt();
std::string_view challenge_prompt();
}  // namespace tripod::embedded

namespace tripod::agents {
namespace {

using Files = std::map<std::string, std::string>;

Result<> apply_overrides(const std::filesystem::path& folder, Files& files) {
  std::error_code error;
  std::filesystem::directory_iterator entries(folder, error);
  if (error == std::errc::no_such_file_or_directory) return {};
  if (error) return fail("{}: {}", folder.string(), error.message());
  for (const auto& entry : entries) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".md" || path.filename().string().starts_with('.')) continue;
    const auto file = files.find(path.stem());
    if (file == files.end()) {
      return fail("{}: not a prompt's name; they are {}", path.string(),
                  fmt::join(files | std::views::keys, ", "));
    }
    file->second = to_utf8(TRIPOD_TRY(read_file(path)));
  }
  return {};
}

}  // namespace

Result<Prompts> Prompts::load(const std::filesystem::path& overrides) {
  Files files;
  files["common"] = embedded::common_prompt();
  files["manifest"] = embedded::manifest_prompt();
  files["explorer"] = embedded::explorer_prompt();
  files["question"] = embedded::question_prompt();
  files["single"] = embedded::single_prompt();
  files["reviewer"] = embedded::reviewer_prompt();
  files["summarizer"] = embedded::summarizer_prompt();
  files["discovery"] = embedded::discovery_prompt();
  files["challenge"] = embedded::challenge_prompt();
  if (!overrides.empty()) TRIPOD_TRY(apply_overrides(overrides / "prompts", files));
  const auto prompt = [&files](const char* name) { return files["common"] + '\n' + files[name]; };
  return Prompts{.manifest = prompt("manifest"),
                 .explorer = prompt("explorer"),
                 .question = prompt("explorer") + '\n' + files["question"],
                 .single = files["single"],
                 .reviewer = prompt("reviewer"),
                 .summarizer = prompt("summarizer"),
                 .discovery = prompt("discovery"),
                 .challenge = prompt("challenge")};
}

}  // namespace tripod::agents
