#include "extractor/yara_compiler.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <filesystem>
#include <map>
#include <set>

#include "base/lower_case.h"
#include "base/text.h"
#include "proto/report.pb.h"
#include "rules/vocabulary.h"

namespace tripod::extractor {
namespace {

constexpr std::size_t kMaxMetaBytes = 600;

using Sources = std::map<std::string, const std::string*>;  // By name.

// libyara opens no file: even a top file comes in through the callback for includes.
class Compiler {
 public:
  explicit Compiler(const Sources& sources) : sources_(sources) {
    if (yr_compiler_create(&compiler_) != ERROR_SUCCESS) std::get_new_handler()();
    yr_compiler_set_callback(compiler_, note_error, this);
    yr_compiler_set_include_callback(compiler_, find_include, nullptr, this);
  }
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler() { yr_compiler_destroy(compiler_); }

  // After an error, only included() may be called.
  Result<> add(const std::string& name) {
    meant_[kTop] = name;
    const std::string text = fmt::format("include \"{}\"", kTop);
    if (yr_compiler_add_string(compiler_, text.c_str(), name.c_str()) == 0) return {};
    return fail("{}", error_);
  }

  Result<CompiledRules> finish() {
    YR_RULES* rules = nullptr;
    const int code = yr_compiler_get_rules(compiler_, &rules);
    if (code != ERROR_SUCCESS) return fail("libyara failed with error {}", code);
    return CompiledRules(rules, yr_rules_destroy);
  }

  const std::set<std::string>& included() const { return included_; }

 private:
  static constexpr const char* kTop = "<top>";

  static const char* find_include(const char* written, const char* from, const char* /*space*/,
                                  void* context) {
    auto& self = *static_cast<Compiler*>(context);
    if (from == nullptr) return self.sources_.at(self.meant_[kTop])->c_str();
    const std::string name =
        (std::filesystem::path(self.meant_[from]).parent_path() / written).lexically_normal();
    const auto found = self.sources_.find(name);
    if (found == self.sources_.end()) {
      self.hint_ = "; only .yar and .yara files in this folder can be included";
      return nullptr;
    }
    self.meant_[written] = name;
    self.included_.insert(name);
    return found->second->c_str();
  }

  static void note_error(int level, const char* file, int line, const YR_RULE* /*rule*/,
                         const char* message, void* context) {
    auto& self = *static_cast<Compiler*>(context);
    if (level != YARA_ERROR_LEVEL_ERROR || !self.error_.empty()) return;
    // At the end of a top file, libyara has already left it.
    const std::string place =
        file == nullptr ? self.meant_[kTop] : fmt::format("{}:{}", self.meant_[file], line);
    self.error_ = to_utf8(fmt::format("{}: {}{}", place, message, self.hint_));
  }

  const Sources& sources_;
  YR_COMPILER* compiler_ = nullptr;
  std::map<std::string, std::string> meant_;  // By a name as an include wrote it.
  std::set<std::string> included_;
  std::string error_;
  std::string hint_;
};

Result<CompiledRules> compile(const Sources& sources) {
  std::set<std::string> included;
  for (const auto& [name, text] : sources) {
    if (text->find('\0') != std::string::npos) return fail("{} is not UTF-8 or ASCII text", name);
    if (text->find("include") == std::string::npos) continue;
    Compiler trial(sources);
    (void)trial.add(name);
    included.insert(trial.included().begin(), trial.included().end());
  }
  Compiler compiler(sources);
  for (const auto& [name, text] : sources) {
    if (!included.contains(name)) TRIPOD_TRY(compiler.add(name));
  }
  for (const std::string& name : included) {
    if (!compiler.included().contains(name)) return fail("{}: its includes form a cycle", name);
  }
  return compiler.finish();
}

void read_meta(const std::string& key, const std::string& value, pb::YaraMatch& match) {
  if (key == "title") match.set_title(value);
  if (key == "description" || key == "summary") match.set_summary(value);
  if (key == "severity") match.set_severity(lower_case(value));
  if (key == "behaviour" || key == "behavior") match.set_behaviour(value);
  if (key == "benign_uses") match.set_benign_uses(value);
  // Published rules use this key for other things too.
  if (key == "category" && rules::is_category(lower_case(value)))
    match.set_category(lower_case(value));
  if (key == "attack" || key == "technique" || key == "techniques" || key == "mitre_attack") {
    const RE2 pattern(R"(\b(T\d{4}(?:\.\d{3})?)\b)");
    re2::StringPiece rest = value;
    for (std::string id; RE2::FindAndConsume(&rest, pattern, &id);) match.add_attack(id);
  }
}

}  // namespace

Result<pb::YaraMatch> describe(const YR_RULE& rule) {
  pb::YaraMatch match;
  match.set_rule(fmt::format("{}:{}", rule.ns->name, rule.identifier));
  match.set_title(fmt::format("Matches the YARA rule {}", rule.identifier));
  match.set_severity("info");
  const YR_META* meta = nullptr;
  yr_rule_metas_foreach((&rule), meta) {
    const std::string value =
        meta->type == META_TYPE_STRING ? to_utf8(meta->string) : std::to_string(meta->integer);
    if (!value.empty())
      read_meta(lower_case(meta->identifier), shorten(value, kMaxMetaBytes), match);
  }
  pb::Finding::Severity severity{};
  if (!pb::Finding::Severity_Parse(match.severity(), &severity) || severity < pb::Finding::info) {
    return fail("{}: unknown severity '{}'; use info, suspicious or malicious", match.rule(),
                match.severity());
  }
  if (!match.behaviour().empty() && !rules::is_behaviour(match.behaviour())) {
    return fail("{}: unknown behaviour '{}'; use one of {}", match.rule(), match.behaviour(),
                fmt::join(rules::kBehaviours, ", "));
  }
  return match;
}

Result<pb::YaraResult> compile_sources(const pb::ChildSetup& setup) {
  Sources sources;
  for (const pb::YaraSource& source : setup.yara_sources()) sources[source.name()] = &source.text();
  const CompiledRules rules = TRIPOD_TRY(compile(sources));

  pb::YaraResult result;
  const YR_RULE* rule = nullptr;
  yr_rules_foreach(rules, rule) {
    if (!RULE_IS_PRIVATE(rule)) *result.add_matches() = TRIPOD_TRY(describe(*rule));
  }
  YR_STREAM stream{.user_data = result.mutable_compiled()};
  stream.write = [](const void* bytes, std::size_t size, std::size_t count, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size * count);
    return count;
  };
  const int code = yr_rules_save_stream(rules.get(), &stream);
  if (code != ERROR_SUCCESS) return fail("libyara failed with error {}", code);
  return result;
}

Result<CompiledRules> load_compiled(std::string_view compiled) {
  YR_STREAM stream{.user_data = &compiled};
  stream.read = [](void* out, std::size_t size, std::size_t count, void* source) {
    auto& rest = *static_cast<std::string_view*>(source);
    if (size != 0) count = std::min(count, rest.size() / size);
    rest.remove_prefix(rest.copy(static_cast<char*>(out), size * count));
    return count;
  };
  YR_RULES* rules = nullptr;
  const int code = yr_rules_load_stream(&stream, &rules);
  if (code != ERROR_SUCCESS) return fail("libyara cannot load the rules: error {}", code);
  return CompiledRules(rules, yr_rules_destroy);
}

}  // namespace tripod::extractor
