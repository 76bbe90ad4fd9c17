#include "rules/lint.h"

#include <fmt/format.h>

#include <set>

#include "base/nearest.h"
#include "base/text.h"
#include "rules/followed_flows.h"
#include "rules/patterns.h"
#include "rules/vocabulary.h"

namespace tripod::rules {
namespace {

constexpr unsigned kMaxWeight = 10;

Result<> check_word(std::string_view what, const std::string& word, const auto& known) {
  if (word.empty() || std::ranges::find(known, word) != known.end()) return {};
  return fail("unknown {} '{}'; use one of {}", what, printable(word), fmt::join(known, ", "));
}

// `by_id` holds the known ones, and `folder` defines the built-in ones.
Result<> check_id(std::string_view what, const std::string& id, const auto& by_id,
                  std::string_view folder) {
  if (by_id.contains(id)) return {};
  std::vector<std::string> known;
  known.reserve(by_id.size());
  for (const auto& entry : by_id) known.push_back(entry.first);
  return fail("unknown {} '{}'{}; see {}", what, printable(id),
              printable(did_you_mean(nearest(id, known))), folder);
}

// Whether a condition can hold only by citing something.
bool cites(const pb::Condition& condition) {
  if (!condition.all().empty()) return std::ranges::any_of(condition.all(), cites);
  if (!condition.any().empty()) return std::ranges::all_of(condition.any(), cites);
  return !condition.has_not_();
}

// Whether `condition` depends on the rule `id`, through however many other rules.
bool leads_to(const pb::Condition& condition, const std::string& id, const RulesById& rules,
              std::set<std::string>& seen) {
  const auto through = [&](const pb::Condition& part) { return leads_to(part, id, rules, seen); };
  for (const std::string& other : condition.rule()) {
    if (other == id) return true;
    const auto found = rules.find(other);
    if (found != rules.end() && seen.insert(other).second && through(found->second.match())) {
      return true;
    }
  }
  return std::ranges::any_of(condition.all(), through) ||
         std::ranges::any_of(condition.any(), through) ||
         (condition.has_not_() && through(condition.not_()));
}

class ConditionLinter {
 public:
  ConditionLinter(const Names& names, Source source, bool is_native)
      : names_(names), source_(source), is_native_(is_native) {}

  Result<> check(const pb::Condition& condition, bool scoped) {
    scoped = scoped || condition.same() != pb::Condition::no_scope;
    TRIPOD_TRY(check_shape(condition, scoped));
    TRIPOD_TRY(check_names(condition));
    if (source_ == Source::kFile) TRIPOD_TRY(check_patterns(condition));
    if (source_ == Source::kFile && condition.has_flow())
      TRIPOD_TRY(check_followed(condition.flow(), is_native_, names_.catalogue));
    for (const pb::Condition& part : condition.all()) TRIPOD_TRY(check(part, scoped));
    for (const pb::Condition& part : condition.any()) TRIPOD_TRY(check(part, scoped));
    return condition.has_not_() ? check(condition.not_(), scoped) : Result<>();
  }

 private:
  static Result<> check_shape(const pb::Condition& condition, bool scoped) {
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    pb::Condition::GetReflection()->ListFields(condition, &fields);
    std::erase_if(fields, [](const auto* field) {
      return field->number() >= pb::Condition::kAtLeastFieldNumber;
    });
    if (fields.empty()) return fail("a condition is empty; give it a key such as 'uses' or 'all'");
    const std::string& key = fields[0]->name();
    if (fields.size() > 1) {
      return fail("'{}' and '{}' are in one condition; list them under 'all' or 'any'", key,
                  fields[1]->name());
    }
    const bool combines = key == "all" || key == "any" || key == "not";
    if (!combines && key != "uses" && key != "flow" && (scoped || condition.has_where())) {
      return fail("'{}' is not about code, so 'same' and 'where' cannot apply to it", key);
    }
    if (condition.at_least() > 0 && (key == "all" || key == "not")) {
      return fail("'at_least' cannot count '{}'", key);
    }
    const unsigned choices =
        condition.any_size() + condition.rule_size() + condition.permission_size();
    if (choices > 0 && condition.at_least() > choices) {
      return fail("'at_least' is {}, but '{}' lists only {}", condition.at_least(), key, choices);
    }
    const pb::Evidence::Grade grade = condition.where().grade();
    if (grade == pb::Evidence::declared || grade == pb::Evidence::flows) {
      return fail("'grade' must be present or reachable; use 'permission' or 'flow' instead");
    }
    return {};
  }

  bool is_group(const std::string& name) const {
    google::protobuf::RepeatedPtrField<std::string> members(&name, &name + 1);
    names_.catalogue.expand_groups(members);
    return members[0] != name;
  }

  Result<> check_names(const pb::Condition& condition) const {
    if (condition.has_uses() && condition.uses().capability().empty()) {
      return fail("'uses' needs a 'capability'");
    }
    for (const auto* ids :
         {&condition.uses().capability(), &condition.flow().from(), &condition.flow().to()}) {
      for (const std::string& id : *ids) {
        if (is_group(id)) continue;
        TRIPOD_TRY(
            check_id("capability", id, names_.catalogue.by_id(), "configs/android/catalogue"));
      }
    }
    for (const std::string& id : condition.rule()) {
      TRIPOD_TRY(check_id("rule", id, names_.rules, "configs/rules"));
    }
    return {};
  }

  static Result<> check_patterns(const pb::Condition& c) {
    for (const std::string* pattern :
         {&c.uses().api(), &c.uses().value(), &c.uses().code(), &c.where().through(),
          &c.flow().source_api(), &c.flow().sink_api(), &c.flow().avoiding(), &c.app().meta_data(),
          &c.component().meta_data(), &c.app().package(), &c.app().label(), &c.signer().subject(),
          &c.file().name(), &c.indicator().value()}) {
      TRIPOD_TRY(check_pattern(*pattern));
    }
    for (const std::string& pattern : c.flow().via()) TRIPOD_TRY(check_pattern(pattern));
    for (const auto& argument : c.uses().arguments()) TRIPOD_TRY(check_pattern(argument.matches()));
    return {};
  }

  const Names& names_;
  const Source source_;
  const bool is_native_;
};

}  // namespace

Result<> lint(const pb::Rule& rule, const Names& names, Source source) {
  if (rule.disabled()) return {};
  if (rule.title().empty()) return fail("the rule needs a 'title'");
  if (rule.severity() == pb::Finding::no_severity) {
    return fail("the rule needs a 'severity': info, suspicious or malicious");
  }
  TRIPOD_TRY(check_word("behaviour", rule.behaviour(), kBehaviours));
  TRIPOD_TRY(check_word("category", rule.category(), kCategories));
  for (const std::string& id : rule.attack()) {
    if (!names.is_technique(id)) {
      return fail(
          "'{}' is not a live Android technique of ATT&CK Mobile; 'tripod knowledge search WORDS' "
          "finds one",
          printable(id));
    }
  }
  if (!rule.has_match()) return fail("the rule needs a 'match'");
  TRIPOD_TRY(ConditionLinter(names, source, rule.native()).check(rule.match(), false));
  if (!cites(rule.match())) {
    return fail("the rule could match with no evidence; put 'not' under 'all', beside a test");
  }
  if (std::set<std::string> seen; leads_to(rule.match(), rule.id(), names.rules, seen)) {
    return fail("the rule depends on itself");
  }
  return {};
}

Result<> lint(const pb::Capability& capability) {
  if (capability.id().empty() || capability.summary().empty()) {
    return fail("each capability needs an 'id' and a 'summary'");
  }
  if (capability.weight() > kMaxWeight) {
    return fail("the weight of '{}' is above {}", printable(capability.id()), kMaxWeight);
  }
  for (const std::string& pattern : capability.patterns()) TRIPOD_TRY(check_pattern(pattern));
  return check_word("behaviour", capability.behaviour(), kBehaviours);
}

}  // namespace tripod::rules
