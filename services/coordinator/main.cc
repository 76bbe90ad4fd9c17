// tripodd: the queue, the supervisor and the store.
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "base/settings.h"
#include "base/text.h"
#include "bus/launch.h"
#include "coordinator/daemon.h"
#include "coordinator/spool_watcher.h"
#include "store/directory.h"

namespace tripod::coordinator {
namespace {

constexpr int kError = 2;

int serve_clients(const pb::Settings& settings) {
  const Log log;
  bus::Claim claim{UniqueFd(bus::kLockFd), UniqueFd(bus::kReadyFd)};
  // The client's directory may be one that somebody wants to unmount.
  const Result<> served = chdir("/") == 0 ? serve(settings, true, claim, log) : fail_errno("/");
  if (served) return 0;
  log.warn("{}", served.error().message);
  if (claim.starting) (void)write_all(claim.starting.get(), served.error().message);
  return kError;
}

Result<> serve_by_hand(const SettingsFlags& flags) {
  const pb::Settings settings = TRIPOD_TRY(load_settings(flags));
  TRIPOD_TRY(store::prepare_data_dir(settings.data_dir()));
  if (!settings.spool().empty()) TRIPOD_TRY(prepare_spool(settings));
  bus::Claim claim = TRIPOD_TRY(bus::claim(settings.data_dir()));
  return serve(settings, false, claim, Log());
}

int run(int argc, char** argv) {
  if (pb::Settings settings; bus::was_launched(argc, argv, settings))
    return serve_clients(settings);

  SettingsFlags flags;
  CLI::App app("Analyses the samples that 'tripod' submits and those dropped into a spool.",
               "tripodd");
  app.set_version_flag("--version", fmt::format("tripodd {}", bus::version()));
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    app.add_option_function<std::string>(
           name, [&value](const auto& text) { value = text; }, help)
        ->type_name(type);
  };
  add("--config", flags.config, "FILE", "A YAML file of settings");
  add("--data-dir", flags.data_dir, "DIR", "Where samples and reports are kept");
  add("--spool", flags.spool, "DIR", "A directory to take samples from");
  add("--model-url", flags.model_url, "URL", "The backend for jobs that name none, ending in /v1");
  add("--model", flags.model, "NAME", "The model's name at that backend");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kError;
  }
  const Result<> served = serve_by_hand(flags);
  if (!served) fmt::print(stderr, "tripodd: {}\n", printable(served.error().message));
  return served ? 0 : kError;
}

}  // namespace
}  // namespace tripod::coordinator

int main(int argc, char** argv) { return tripod::coordinator::run(argc, argv); }
