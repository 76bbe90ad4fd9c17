// `tripod doctor`: checks the install, and proves that the model backend follows a schema.
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <random>

#include "base/local_models.h"
#include "base/process.h"
#include "base/settings.h"
#include "base/text.h"
#include "client/session.h"
#include "extractor/child.h"
#include "extractor/outside_tools.h"
#include "extractor/tool_run.h"
#include "jobs/versions.h"
#include "knowledge/techniques.h"
#include "llm/client.h"
#include "llm/embeddings.h"
#include "llm/local_server.h"
#include "proto/doctor.pb.h"
#include "rules/rule_set.h"
#include "store/disk.h"
#include "tools/commands.h"
#include "verdict/policy.h"

namespace tripod::tools {
namespace {

using Detail = Result<std::string>;

template <class T>
Result<T> plain(llm::Reached<T> reached) {
  return std::move(reached).map_error(
      [](const llm::Outage& outage) { return Error{outage.message}; });
}

Detail check_programs() {
  const std::initializer_list<std::string_view> names = {"tripodd",
                                                         jobs::kExtractor,
                                                         "tripod-extractor-child",
                                                         "tripod-extractor-feed",
                                                         jobs::kRanker,
                                                         jobs::kExplorer,
                                                         "tripod-extractor-yara",
                                                         jobs::kReviewer,
                                                         jobs::kSummarizer,
                                                         "tripod-model-server",
                                                         "tripod-extractor-native",
                                                         "tripod-extractor-jail",
                                                         "tripod-extractor-listing"};
  std::vector<std::string_view> missing;
  for (const std::string_view name : names) {
    if (access(sibling_program(name).c_str(), X_OK) != 0) missing.push_back(name);
  }
  const std::string folder = sibling_program("").parent_path();
  if (missing.empty()) return fmt::format("version {}, in {}", bus::version(), folder);
  return fail("{} lacks {}; install Tripod again", folder, fmt::join(missing, ", "));
}

// A child confines itself before it looks at its sample, so any file will do.
Detail check_sandbox(const pb::Settings& settings) {
  const auto child = extractor::Child::start(TRIPOD_TRY(extractor::sample_plan(settings)),
                                             sibling_program("tripodd"));
  if (!child) return fail("{}", child.error().message());
  return "the extractor's child confines itself";
}

Detail check_knowledge(const pb::Settings& settings) {
  const auto techniques =
      TRIPOD_TRY(knowledge::Techniques::load(settings.overrides(), settings.data_dir()));
  TRIPOD_TRY(verdict::Policy::load(settings.overrides()));
  TRIPOD_TRY(rules::RuleSet::load(settings.overrides(),
                                  TRIPOD_TRY(rules::Catalogue::load(settings.overrides())),
                                  [&](std::string_view id) { return techniques.may_name(id); }));
  return fmt::format("rules, policy and ATT&CK {} load", techniques.attack_version());
}

// The prompt names none of the words, and they differ each time. So a fitting reply shows that the
// schema reached the model and held.
llm::Request trial_request(const pb::ModelSettings& model) {
  std::random_device random;
  const auto word = [&random] { return fmt::format("w{:06x}", random() & 0xffffff); };
  using llm::Schema;
  const Schema item = Schema::object({{"note", Schema::text(20)}});
  return {.name = "doctor",
          .schema = Schema::object({{word(), Schema::choice({word(), word()})},
                                    {"notes", Schema::list(item, 1)},
                                    {"more", Schema::or_null(item)}}),
          .messages = {{"system", "You reply with one short JSON object."}, {"user", "Hello."}},
          .max_reply_tokens = model.max_reply_tokens()};
}

class Doctor {
 public:
  Doctor(client::Session& session, bool rules_only)
      : session_(session), settings_(session.settings()), rules_only_(rules_only) {}

  void run() {
    report("programs", check_programs());
    report("sandbox", check_sandbox(settings_));
    report("knowledge", check_knowledge(settings_));
    check_tools();
    const bool has_daemon = report("daemon", check_daemon());
    if (has_daemon) report("disk", check_disk());
    if (!settings_.model().embeddings_url().empty()) report("embeddings", check_embeddings());
    if (settings_.model().url().empty()) {
      report("model", "none, so scans use the rules alone; 'tripod model pull' fetches one");
      return;
    }
    if (has_daemon) check_spending();
    pb::ModelSettings model = settings_.model();
    if (model.url() != kLocalUrl || (has_daemon && report("local model", start_local(model)))) {
      check_backend(model);
    }
  }

 private:
  bool report(std::string_view name, const Detail& detail, bool warns = false) {
    pb::Check check;
    check.set_name(std::string(name));
    check.set_result(!detail ? pb::Check::failed : warns ? pb::Check::warning : pb::Check::ok);
    check.set_detail(to_utf8(detail ? *detail : detail.error().message));
    session_.output().record(
        check, fmt::format("{:<8}{:<12} {}\n", pb::Check::Result_Name(check.result()), name,
                           printable(check.detail())));
    if (!detail) session_.output().raise_status(client::kExitError);
    return detail.has_value();
  }

  // Only the deep profile cannot do without them.
  void check_tools() {
    const auto tools = extractor::outside_tools(settings_.extractor());
    if (!tools) return void(report("tools", tl::unexpected(tools.error())));
    for (const pb::OutsideTool& tool : *tools) {
      const Result<> runs = extractor::try_out(tool, settings_.extractor());
      const Result<std::string> program =
          runs.and_then([&tool] { return extractor::find_program(tool); });
      const Detail found = program.map([&tool](const std::string& path) {
        return fmt::format("{} reads {} code for the gauntlet", path,
                           pb::OutsideTool::Code_Name(tool.code()));
      });
      if (found || settings_.model().profile() == pb::ModelSettings::deep) {
        report(tool.name(), found);
      } else {
        report(tool.name(), found.error().message + "; --profile deep needs it", /*warns=*/true);
      }
    }
  }

  Detail check_daemon() {
    TRIPOD_TRY(session_.prepare());
    const pb::Welcome& daemon = TRIPOD_TRY(session_.connection())->daemon();
    if (!daemon.automatic() && !rules_only_ && settings_.model().url().empty()) {
      *settings_.mutable_model() = daemon.settings().model();
      advice_ = "; this is tripodd's backend, and if it needs a key, set its URL and key here too";
    }
    return fmt::format("tripodd{} serves {}", daemon.automatic() ? " starts on demand and" : "",
                       settings_.data_dir());
  }

  Detail check_disk() const {
    TRIPOD_TRY(store::check_reserve(settings_));
    std::error_code unknown;
    return fmt::format("{} MiB free",
                       std::filesystem::space(settings_.data_dir(), unknown).available >> 20);
  }

  Detail check_embeddings() const {
    const llm::Vectors vectors = TRIPOD_TRY(llm::embed(settings_.model(), {"Reads messages."}));
    return fmt::format("vectors of {} dimensions", vectors.front().size());
  }

  void check_spending() {
    const Result<pb::Spending> spent = session_.ask<pb::Spending>(pb::SpendingWanted());
    const auto describe = [](const pb::Spending& day) {
      return fmt::format("{} of {} tokens used today, in {} calls{}", day.tokens(), day.cap(),
                         day.calls(),
                         day.cost() > 0 ? fmt::format(", for {:.4f}", day.cost()) : "");
    };
    report("daily cap", spent.map(describe),
           spent && spent->tokens() + settings_.model().context_tokens() > spent->cap());
  }

  Detail start_local(pb::ModelSettings& model) {
    client::Output::note("starting llama-server, which can take minutes for a large model");
    pb::LocalModelWanted wanted;
    *wanted.mutable_model() = model;
    model = llm::at_endpoint(model, TRIPOD_TRY(session_.ask<pb::LocalEndpoint>(wanted)));
    return fmt::format("llama-server has loaded {}", model.name());
  }

  void check_backend(const pb::ModelSettings& model) {
    llm::Dialects dialects;
    llm::Client backend(model, dialects);
    const llm::Request request = trial_request(model);
    const auto start = std::chrono::steady_clock::now();
    const Result<llm::Reply> reply = plain(backend.ask(request));
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (!reply) {
      report("backend", fail("{}{}", reply.error().message, advice_));
      return;
    }
    const llm::Served served = *backend.identify();
    report("backend", fmt::format("{} at {} serves {}, and replied in {:.1f} s",
                                  pb::ModelSettings::Backend_Name(served.backend), model.url(),
                                  served.identity, time.count()));
    if (served.context_tokens != 0) check_context(served.context_tokens, model.context_tokens());

    const Detail json = reply->outcome == llm::Outcome::kAnswered
                            ? request.schema.conform(reply->text)
                            : fail("{}", reply->text);
    const bool is_enforced = dialects.of(model.url(), served).json_schema;
    if (!json) {
      report("schema", fail("the backend did not follow a schema: {}", json.error().message));
    } else {
      report("schema", is_enforced ? "the reply followed a schema that the prompt did not hint at"
                                   : "the backend takes no schema, but the model followed one in "
                                     "its prompt");
    }
  }

  void check_context(std::uint32_t given, std::uint32_t planned) {
    const bool is_short = given < planned;
    report("context",
           fmt::format("{} tokens a request{}", given,
                       is_short ? fmt::format(", but model.context_tokens is {}; raise the "
                                              "backend's, or lower that",
                                              planned)
                                : ""),
           is_short);
  }

  client::Session& session_;
  pb::Settings settings_;  // With the model that a scan would use.
  bool rules_only_;
  std::string_view advice_ = "; check that it runs, and its URL, model name and key";
};

}  // namespace

client::Action doctor_command(client::Options& options) {
  return [&flags = options.flags()](client::Session& session) -> Result<> {
    Doctor(session, flags.model_url == "").run();
    return {};
  };
}

}  // namespace tripod::tools
