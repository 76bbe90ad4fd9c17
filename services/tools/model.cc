// `tripod model`: the GGUF files that tripodd's own llama-server runs.
#include <unistd.h>

#include <chrono>
#include <ranges>
#include <set>

#include "base/local_models.h"
#include "base/lower_case.h"
#include "base/settings.h"
#include "base/text.h"
#include "client/session.h"
#include "llm/hub.h"
#include "llm/local_server.h"
#include "proto/doctor.pb.h"
#include "store/directory.h"
#include "tools/commands.h"

namespace tripod::tools {
namespace {

namespace fs = std::filesystem;
using client::Action;
using client::Options;
using client::Output;
using client::Session;

// docs/models.md says why.
constexpr std::string_view kDefaultModel = "Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf";

struct PullRequest {
  std::string model{kDefaultModel};
  std::string sha256;
  bool keep_choice = false;
};

fs::path folder_of(const Session& session) { return session.settings().local_model().directory(); }

std::string size_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6)
                     : fmt::format("{:.2f} GB", bytes / 1e9);
}

// One line that is redrawn on a terminal, and elsewhere a line for each tenth.
class Meter {
 public:
  explicit Meter(const llm::HubFile& file) : file_(file) {}
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter() {
    if (is_terminal_ && step_ >= 0) fmt::print(stderr, "\r\x1b[K");
  }

  void show(std::uint64_t bytes, bool checking) {
    const auto now = std::chrono::steady_clock::now();
    if (step_ < 0) start_ = {now, bytes};
    const auto step = static_cast<int>(bytes * (is_terminal_ ? 1000 : 10) / file_.size);
    if (std::exchange(step_, step) == step || (checking && !is_terminal_)) return;
    std::string line =
        fmt::format("{} {}: {}% of {}", checking ? "checking" : "fetching", file_.name,
                    bytes * 100 / file_.size, size_text(static_cast<double>(file_.size)));
    const std::chrono::duration<double> time = now - start_.first;
    if (!checking && time.count() >= 1 && bytes > start_.second) {
      const double rate = static_cast<double>(bytes - start_.second) / time.count();
      line += fmt::format(", {}/s, {:.0f} s left", size_text(rate),
                          static_cast<double>(file_.size - bytes) / rate);
    }
    is_terminal_ ? fmt::print(stderr, "\r\x1b[K{}", line) : Output::note(line);
  }

 private:
  const llm::HubFile& file_;
  const bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  int step_ = -1;
  std::pair<std::chrono::steady_clock::time_point, std::uint64_t> start_;
};

// The variables are those of Hugging Face's own tools.
llm::Hub hub_from_environment() {
  Environment variables = current_environment();
  llm::Hub hub{variables["HF_ENDPOINT"], variables["HF_TOKEN"]};
  if (hub.url.empty()) hub.url = "https://huggingface.co";
  while (hub.url.ends_with('/')) hub.url.pop_back();
  return hub;
}

void print(Session& session, const fs::path& path, const std::string& sha256 = "") {
  pb::ModelFile model;
  model.set_name(to_utf8(path.stem().native()));
  model.set_path(to_utf8(path.native()));
  std::error_code missing;
  const std::uint64_t size = fs::file_size(path, missing);
  if (!missing) model.set_size(size);
  model.set_chosen(model.name() == chosen_model(path.parent_path()));
  model.set_sha256(sha256);
  session.output().record(model,
                          fmt::format("{}  {}{}\n", printable(model.name()),
                                      missing ? "missing" : size_text(static_cast<double>(size)),
                                      model.chosen() ? "  chosen" : ""));
}

Result<> make_link(const fs::path& target, const fs::path& link) {
  const fs::path fresh = fmt::format("{}.{}", link.native(), getpid());
  if (symlink(target.c_str(), fresh.c_str()) != 0 || rename(fresh.c_str(), link.c_str()) != 0) {
    return fail_errno(link.native());
  }
  return store::sync_directory(link.parent_path());
}

Result<> remove_file(const fs::path& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) return fail_errno(path.native());
  return {};
}

Result<> choose(const Session& session, const fs::path& file) {
  TRIPOD_TRY(make_link(file.filename(), folder_of(session) / kChosenLink));
  const std::string& url = session.settings().model().url();
  Output::note(url.empty() || url == kLocalUrl
                   ? "scans now use this model; 'tripod doctor' tries it, and 'tripod model use "
                     "none' goes back to the rules alone"
                   : "the settings name another backend, so scans use this model only with "
                     "--model-url local --model " +
                         file.stem().native());
  const Result<std::string> server = llm::find_llama_server(session.settings().local_model());
  if (!server) Output::note(server.error().message);
  return {};
}

Result<> pull(Session& session, const PullRequest& request) {
  const std::string sha256 = lower_case(request.sha256);
  if (!sha256.empty() &&
      (sha256.size() != 64 || sha256.find_first_not_of("0123456789abcdef") != sha256.npos)) {
    return fail("--sha256 takes 64 hexadecimal digits");
  }
  const llm::Hub hub = hub_from_environment();
  std::vector<llm::HubFile> files = TRIPOD_TRY(llm::find_on_hub(hub, request.model));
  llm::HubFile& first = files.front();
  if (!sha256.empty()) {
    if (!first.sha256.empty() && first.sha256 != sha256) {
      return fail("the hub's {} has the SHA-256 {}, not {}", first.name, first.sha256, sha256);
    }
    first.sha256 = sha256;
  }
  const fs::path folder = folder_of(session);
  TRIPOD_TRY(store::prepare_data_dir(session.settings().data_dir()));
  TRIPOD_TRY(store::make_directories(folder));
  // The first file comes last, since the model counts as present once that is.
  for (const llm::HubFile& file : std::views::reverse(files)) {
    if (file.sha256.empty())
      return fail("the hub gives no SHA-256 for {}; give --sha256", file.name);
    Meter meter(file);
    TRIPOD_TRY(llm::fetch(hub, file, folder, std::bind_front(&Meter::show, &meter)));
  }
  TRIPOD_TRY(store::sync_directory(folder));
  if (!request.keep_choice) TRIPOD_TRY(choose(session, folder / first.name));
  print(session, folder / first.name, first.sha256);
  return {};
}

std::set<fs::path> files_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); at != fs::directory_iterator();
       at.increment(error)) {
    files.insert(at->path());
  }
  return files;
}

Result<> list(Session& session) {
  bool any = false;
  for (const fs::path& path : files_in(folder_of(session))) {
    if (path.extension() != kModelSuffix || llm::is_later_part(path.native())) continue;
    print(session, path);
    any = true;
  }
  if (!any) Output::note(find_model(folder_of(session), "").error().message);
  return {};
}

// A file of the user's stays where it is.
Result<fs::path> adopt(const Session& session, const fs::path& path) {
  TRIPOD_TRY(llm::check_gguf(path));
  std::error_code error;
  fs::path link = folder_of(session) / path.filename();
  if (link.extension() != kModelSuffix) link += kModelSuffix;
  if (fs::equivalent(path, link, error)) return link;
  if (fs::exists(link, error) && !fs::is_symlink(link, error)) {
    return fail("there is already a model named {}", link.stem().native());
  }
  TRIPOD_TRY(store::prepare_data_dir(session.settings().data_dir()));
  TRIPOD_TRY(store::make_directories(folder_of(session)));
  TRIPOD_TRY(make_link(fs::absolute(path, error), link));
  return link;
}

Result<> use(Session& session, const std::string& name) {
  if (name == "none") return remove_file(folder_of(session) / kChosenLink);
  const bool is_path = name.ends_with(kModelSuffix) || name.find('/') != name.npos;
  const fs::path file =
      TRIPOD_TRY(is_path ? adopt(session, name) : find_model(folder_of(session), name));
  TRIPOD_TRY(choose(session, file));
  print(session, file);
  return {};
}

Result<> remove(Session& session, const std::string& name) {
  const fs::path folder = folder_of(session);
  const std::size_t first_part = name.rfind("-00001-of-");
  bool any = false;
  for (const fs::path& path : files_in(folder)) {
    const std::string file = path.filename();
    const std::string model = file.substr(0, file.rfind(kModelSuffix));
    const bool is_its_part = first_part != name.npos && model.size() == name.size() &&
                             model.starts_with(name.substr(0, first_part)) &&
                             llm::is_later_part(model + std::string(kModelSuffix));
    if (model == file || (model != name && !is_its_part)) continue;
    if (path.extension() != kModelSuffix && path.extension() != ".part") continue;
    TRIPOD_TRY(remove_file(path));
    any = true;
  }
  if (!any) return fail("there is no local model '{}'; see 'tripod model list'", name);
  return chosen_model(folder) == name ? remove_file(folder / kChosenLink) : Result<>();
}

Action pull_command(Options& options) {
  auto& request = options.keep<PullRequest>();
  options.text(
      "MODEL", request.model, "",
      fmt::format("OWNER/REPO[:QUANTISATION] or OWNER/REPO/FILE; by default {}", kDefaultModel));
  options.text("--sha256", request.sha256, "HEX", "The checksum that the file must have");
  options.flag("--no-use", request.keep_choice, "Do not make it the model that scans use");
  return [&](Session& session) { return pull(session, request); };
}

auto on_name(const char* help, Result<> (*act)(Session&, const std::string&)) {
  return [=](Options& options) -> Action {
    auto& name = options.keep<std::string>();
    options.text("NAME", name, "", help).required();
    return [act, &name](Session& session) { return act(session, name); };
  };
}

}  // namespace

Action model_command(Options& options) {
  options.commands = {
      {"pull", "Fetch a GGUF from Hugging Face, and use it from now on", pull_command},
      {"list", "Print the local models", [](Options&) -> Action { return list; }},
      {"use", "Choose the local model that scans use",
       on_name("A local model, the path of a GGUF file, or none", use)},
      {"remove", "Delete a local model, or the link to a file of yours",
       on_name("A local model", remove)},
  };
  return nullptr;
}

}  // namespace tripod::tools
