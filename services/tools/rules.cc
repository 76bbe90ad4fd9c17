// `tripod rules`.
#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "client/session.h"
#include "extractor/yara.h"
#include "knowledge/techniques.h"
#include "proto/tools.pb.h"
#include "render/words.h"
#include "rules/rule_set.h"
#include "rules/yaml_files.h"
#include "tools/commands.h"

namespace tripod::tools {
namespace {

namespace fs = std::filesystem;
using Check = pb::RuleCheck;

constexpr int kExitTestFailed = 1;

struct Folders {
  fs::path overrides;  // For the catalogue and the techniques.
  fs::path rules;
  fs::path yara;
};

Result<Folders> find_folders(const fs::path& named, const pb::Settings& settings) {
  const fs::path top = named.empty() ? fs::path(settings.overrides()) : named;
  if (top.empty()) return fail("name a folder of rules, or set 'overrides'");
  std::error_code unreadable;
  if (!fs::is_directory(top, unreadable)) {
    return fail("{} is not a directory; name the folder that holds the rules", top.native());
  }
  const auto is_there = [&](const char* part) { return fs::exists(top / part, unreadable); };
  constexpr std::array kParts = {"rules", "yara", "android/catalogue", "techniques.yaml",
                                 "policy.yaml"};
  if (named.empty() || std::ranges::any_of(kParts, is_there)) {
    return Folders{top, top / "rules", top / "yara"};
  }
  const fs::path whole = fs::canonical(top, unreadable);
  return Folders{whole.filename() == "rules" ? whole.parent_path() : fs::path(settings.overrides()),
                 top, top};
}

class Checker {
 public:
  Checker(client::Session& session, Folders folders)
      : session_(session), folders_(std::move(folders)) {}

  Result<> lint() {
    techniques_ =
        TRIPOD_TRY(knowledge::Techniques::load(folders_.overrides, session_.settings().data_dir()));
    const auto may_name = [this](std::string_view id) { return techniques_.may_name(id); };
    std::vector<Error> mistakes;
    rules_ = TRIPOD_TRY(rules::RuleSet::read(folders_.rules,
                                             TRIPOD_TRY(rules::Catalogue::load(folders_.overrides)),
                                             may_name, mistakes));
    for (const Error& mistake : mistakes) report(Check::error, "", "", mistake.message);
    for (const auto& [id, file] : rules_.files()) {
      for (const std::string& technique : rules_.rules().at(id).attack()) {
        if (may_name(technique)) lint_technique(id, technique, pb::Evidence::flows);
      }
    }
    TRIPOD_TRY(lint_yara());
    if (rules_.files().empty() && yara_rules_ == 0 && !has_errors()) {
      return fail("there are no rules in {}", folders_.rules.native());
    }
    return {};
  }

  Result<> test() {
    pb::Settings settings = session_.settings();
    settings.set_overrides(folders_.overrides);
    const extractor::ChildPlan plan = TRIPOD_TRY(extractor::sample_plan(settings));
    for (const auto& [id, file] : rules_.files()) {
      const pb::Rule& rule = rules_.rules().at(id);
      if (rule.disabled()) continue;
      if (rule.tests().matches().empty()) report(Check::warning, id, "", "no app in tests.matches");
      if (rule.tests().near_misses().empty()) {
        report(Check::warning, id, "", "no app in tests.near_misses");
      }
      for (const auto& app : rule.tests().matches()) test(plan, id, file.parent_path() / app, true);
      for (const auto& app : rule.tests().near_misses())
        test(plan, id, file.parent_path() / app, false);
    }
    return {};
  }

  bool has_errors() const { return counts_[Check::error] > 0; }

  void summarize(bool tested) const {
    const std::string tests = fmt::format(
        "{} passed, {} failed", render::count(counts_[Check::ok], "test"), counts_[Check::failed]);
    client::Output::note(
        render::join({render::count(rules_.files().size(), "rule"),
                      yara_rules_ == 0 ? "" : render::count(yara_rules_, "YARA rule"),
                      tested ? tests : "", render::count(counts_[Check::error], "error"),
                      render::count(counts_[Check::warning], "warning")}));
  }

 private:
  // `best` is the best grade that the rule's evidence can have.
  void lint_technique(const std::string& rule, const std::string& id, pb::Evidence::Grade best) {
    const pb::TechniqueEntry* entry = techniques_.find(techniques_.current_id(id));
    if (entry == nullptr) {
      report(techniques_.may_name(id) ? Check::warning : Check::error, rule, "",
             fmt::format("{} is not a live Android technique of ATT&CK Mobile {}", id,
                         techniques_.attack_version()));
      return;
    }
    if (entry->id() != id) {
      report(Check::warning, rule, "", id + " was revoked, and is reported as " + entry->id());
    }
    if (best < entry->minimum()) {
      report(Check::warning, rule, "",
             fmt::format("{} will be left off: it needs evidence of grade '{}', and this rule's is "
                         "'{}'; its minimum can be lowered in techniques.yaml",
                         id, pb::Evidence::Grade_Name(entry->minimum()),
                         pb::Evidence::Grade_Name(best)));
    }
  }

  Result<> lint_yara() {
    if (folders_.yara != folders_.rules) {
      for (const fs::path& file : TRIPOD_TRY(extractor::yara_files(folders_.rules))) {
        report(Check::warning, "", "", file.native() + " is not used; move it under yara/");
      }
    }
    const auto yara = extractor::compile_yara(folders_.yara, session_.settings().extractor());
    if (!yara) report(Check::error, "", "", yara.error().message);
    if (!yara || !yara->has_value()) return {};
    for (const pb::YaraMatch& rule : (*yara)->rules) {
      ++yara_rules_;
      for (const std::string& id : rule.attack()) {
        lint_technique("yara/" + rule.rule(), id, pb::Evidence::present);
      }
    }
    return {};
  }

  void test(const extractor::ChildPlan& plan, const std::string& rule, const fs::path& written,
            bool should_match) {
    const std::string app = written.lexically_normal();
    auto known = findings_.find(app);
    if (known == findings_.end()) known = findings_.emplace(app, findings_in(plan, written)).first;
    const auto& findings = known->second;
    if (!findings) return report(Check::error, rule, app, findings.error().message);
    const auto found = std::ranges::find(*findings, "rule:" + rule, &pb::Finding::proposed_by);
    if (found == findings->end()) {
      return should_match ? report(Check::failed, rule, app, "does not match, and should")
                          : report(Check::ok, rule, app, "does not match");
    }
    if (should_match) return report(Check::ok, rule, app, "matches");
    const pb::Evidence& cited = found->evidence(0);
    report(Check::failed, rule, app,
           "is a near miss, but matches at " + cited.method() + cited.manifest() + cited.file());
  }

  Result<std::vector<pb::Finding>> findings_in(const extractor::ChildPlan& plan,
                                               const fs::path& app) const {
    pb::ChildRequest request;
    request.set_extract(true);
    const auto reply = extractor::Child::start(plan, app).and_then(
        [&](const auto& child) { return child->ask(request, pb::ChildReply::kExtraction); });
    if (!reply) return fail("{}", reply.error().message());
    const pb::Extraction& extraction = reply->extraction();
    if (extraction.has_bundle()) return rules_.match(extraction.bundle());
    return fail("it is {}; give an APK or DEX file", extraction.has_feed()
                                                         ? "an archive of samples"
                                                         : extraction.unsupported().description());
  }

  void report(Check::Outcome outcome, const std::string& rule, const std::string& app,
              const std::string& message) {
    Check check;
    check.set_outcome(outcome);
    check.set_rule(rule);
    check.set_app(to_utf8(app));
    check.set_message(to_utf8(message));
    session_.output().record(check,
                             fmt::format("{:<8} {}\n", Check::Outcome_Name(outcome),
                                         printable(render::join({rule, app, message}, ": "))));
    ++counts_.at(outcome);
    if (outcome == Check::failed) session_.output().raise_status(kExitTestFailed);
    if (outcome == Check::error) session_.output().raise_status(client::kExitError);
  }

  client::Session& session_;
  Folders folders_;
  knowledge::Techniques techniques_;
  rules::RuleSet rules_;
  std::size_t yara_rules_ = 0;
  std::map<std::string, Result<std::vector<pb::Finding>>> findings_;  // By app.
  std::array<std::size_t, Check::Outcome_ARRAYSIZE> counts_{};
};

void say_if_unused(const Folders& folders, const pb::Settings& settings) {
  std::error_code absent;
  const bool is_laid_out = folders.rules != folders.yara ||
                           fs::equivalent(folders.rules, folders.overrides / "rules", absent);
  if (!is_laid_out) {
    client::Output::note(
        "scans use rules only from rules/ and yara/ in the folder that 'overrides' names");
  } else if (!fs::equivalent(folders.overrides, settings.overrides(), absent)) {
    client::Output::note(
        fmt::format("for scans to use them, set 'overrides', or TRIPOD_OVERRIDES={}",
                    fs::absolute(folders.overrides, absent).native()));
  }
}

Result<> check(client::Session& session, const std::string& folder, bool with_tests) {
  const Folders folders = TRIPOD_TRY(find_folders(folder, session.settings()));
  Checker checker(session, folders);
  TRIPOD_TRY(checker.lint());
  const bool tested = with_tests && !checker.has_errors();
  if (tested) TRIPOD_TRY(checker.test());
  checker.summarize(tested);
  if (!checker.has_errors()) say_if_unused(folders, session.settings());
  return {};
}

client::Action check_command(client::Options& options, bool with_tests) {
  auto& folder = options.keep<std::string>();
  options.text("FOLDER", folder, "", "Rules, or overrides that hold some; by default the setting");
  return [&folder, with_tests](client::Session& session) {
    return check(session, folder, with_tests);
  };
}

}  // namespace

client::Action rules_command(client::Options& options) {
  options.commands = {
      {"lint", "Name every rule that has a mistake",
       [](auto& inner) { return check_command(inner, false); }},
      {"test", "Run each rule on its matching apps and near misses",
       [](auto& inner) { return check_command(inner, true); }},
  };
  return nullptr;
}

}  // namespace tripod::tools
