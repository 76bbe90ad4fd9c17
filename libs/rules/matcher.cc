#include "rules/matcher.h"

#include <algorithm>
#include <utility>

#include "base/class_names.h"
#include "base/launcher.h"
#include "rules/citation.h"
#include "rules/lists.h"

namespace tripod::rules {
namespace {

constexpr std::size_t kCitedByTest = 3;
constexpr std::size_t kCitedScopes = 2;

// A permission or an action may be written as its last part, as reports print READ_SMS.
bool is_named(std::string_view name, std::string_view written) {
  return name == written || name.substr(name.rfind('.') + 1) == written;
}

bool allows_name(const auto& list, std::string_view name) {
  return list.empty() ||
         std::ranges::any_of(list, [&](const auto& written) { return is_named(name, written); });
}

bool allows_one_of(const auto& list, const auto& names) {
  return list.empty() ||
         std::ranges::any_of(names, [&](const auto& name) { return allows_name(list, name); });
}

// For an optional field of a test.
bool agrees(bool asked, bool wanted, bool actual) { return !asked || wanted == actual; }

bool asks_for_route(const pb::Where& where) {
  return !where.entry().empty() || !where.action().empty() || where.has_exported() ||
         where.has_launcher() || where.has_user_action() || where.has_background() ||
         where.has_within() || !where.through().empty();
}

// Whether `test` holds for the route's entry, or for a method that it calls on the way.
bool visits(const pb::Route& route, const auto& test) {
  return test(route.entry().method()) ||
         std::ranges::any_of(route.path(), test, &pb::CodePoint::api);
}

// Equal for uses that count as one thing: of one string, or on one line.
std::string name_of(const Use& use) {
  if (use.string != nullptr) return use.string->value();
  return use.at().code().empty() ? "" : use.at().method() + use.at().code();
}

// Gathers the evidence of the parts of a condition that hold.
struct Tally {
  void add(const Match& match) {
    if (!match) return;
    ++held;
    for (const pb::Evidence& item : *match) {
      if (seen.insert(identity(item)).second) evidence.push_back(item);
    }
  }
  Match needing(std::size_t count) {
    return held >= std::max<std::size_t>(count, 1) ? Match(std::move(evidence)) : std::nullopt;
  }

  std::size_t held = 0;
  std::vector<pb::Evidence> evidence;
  std::set<std::string> seen;
};

}  // namespace

// The different things that one test has found.
class Matcher::Hits {
 public:
  explicit Hits(std::size_t needed) : needed_(std::max<std::size_t>(needed, 1)) {}

  bool full() const { return evidence_.size() >= std::max(needed_, kCitedByTest); }

  // Citations with one `name`, if they have any, count as one thing.
  void add(pb::Evidence evidence, const std::string& name = {}) {
    if (!full() && seen_.insert(name.empty() ? identity(evidence) : name).second) {
      evidence_.push_back(std::move(evidence));
    }
  }

  Match take() { return evidence_.size() >= needed_ ? Match(std::move(evidence_)) : std::nullopt; }

 private:
  std::size_t needed_;
  std::vector<pb::Evidence> evidence_;
  std::set<std::string> seen_;
};

Matcher::Matcher(const pb::Bundle& bundle, const RulesById& rules, const Patterns& patterns,
                 const Catalogue& catalogue)
    : bundle_(bundle),
      rules_(rules),
      patterns_(patterns),
      catalogue_(catalogue),
      facts_(Facts::of(bundle)),
      permissions_(bundle.app().permissions().begin(), bundle.app().permissions().end()) {
  for (const pb::Component& component : bundle.app().components()) {
    permissions_.insert(component.permission());
    if (component.kind() == pb::Component::service) services_.insert(component.name());
    if (!is_launcher(component)) continue;
    launchers_.insert(component.name());
    if (!component.target().empty()) launchers_.insert(component.target());
  }
}

const Match& Matcher::match(const pb::Rule& rule) {
  const auto [known, added] = matches_.try_emplace(&rule);
  if (added && !rule.disabled()) known->second = evaluate(rule.match(), {&facts_});
  return known->second;
}

Match Matcher::evaluate(const pb::Condition& condition, Context context) {
  if (condition.has_where()) context.wheres.push_back(&condition.where());
  return condition.same() == pb::Condition::no_scope
             ? combine(condition, context)
             : evaluate_in_each_scope(condition, std::move(context));
}

Match Matcher::evaluate_in_each_scope(const pb::Condition& condition, Context context) {
  const auto [split, added] = splits_.try_emplace({context.facts, condition.same()});
  if (added) split->second = context.facts->split(condition.same());
  Tally tally;
  for (const auto& [name, facts] : split->second) {
    context.facts = &facts;
    tally.add(combine(condition, context));
    if (tally.held == kCitedScopes) break;
  }
  return tally.needing(1);
}

Match Matcher::combine(const pb::Condition& condition, const Context& context) {
  Tally tally;
  if (condition.has_not_()) {
    return evaluate(condition.not_(), context) ? std::nullopt : Match(std::in_place);
  }
  if (!condition.all().empty()) {
    for (const pb::Condition& part : condition.all()) {
      const Match held = evaluate(part, context);
      if (!held) return std::nullopt;
      tally.add(held);
    }
    return tally.needing(1);
  }
  if (!condition.any().empty() || !condition.rule().empty()) {
    for (const pb::Condition& part : condition.any()) tally.add(evaluate(part, context));
    for (const std::string& id : condition.rule()) tally.add(match(rules_.at(id)));
    return tally.needing(condition.at_least());
  }
  Hits hits(condition.at_least());
  if (condition.has_uses()) find_uses(condition.uses(), context, hits);
  if (condition.has_flow()) find_flows(condition.flow(), context, hits);
  find_in_manifest(condition, hits);
  find_in_package(condition, hits);
  return hits.take();
}

void Matcher::find_uses(const pb::UseTest& test, const Context& context, Hits& hits) const {
  bool needs_route = true;
  for (const pb::Where* where : context.wheres) {
    if (where->grade() != pb::Evidence::no_grade) {
      needs_route = where->grade() == pb::Evidence::reachable;
    }
  }
  for (const std::string& capability : test.capability()) {
    const auto found = context.facts->uses.find(capability);
    if (found == context.facts->uses.end()) continue;
    for (const Use& use : found->second) {
      if (hits.full()) return;
      const auto route = admit(use.method->routes(), use.method->library(), needs_route, context);
      if (!route || !passes(test, use)) continue;
      if (use.method->library() && !is_permitted(capability)) continue;
      hits.add(cite(use.at(), capability, *route), name_of(use));
    }
  }
}

void Matcher::find_flows(const pb::FlowTest& test, const Context& context, Hits& hits) const {
  for (const pb::Flow* flow : context.facts->flows) {
    if (hits.full()) return;
    if (!allows(test.from(), flow->from()) || !allows(test.to(), flow->to()) ||
        (flow->implicit() && !test.or_implicit()) ||
        !patterns_.found(test.source_api(), flow->source().api()) ||
        !patterns_.found(test.sink_api(), flow->sink().api())) {
      continue;
    }
    const auto is_on_the_way = [&](const std::string& pattern) {
      const auto holds = [&](const pb::CodePoint& at) {
        return patterns_.found(pattern, at.code());
      };
      return holds(flow->source()) || holds(flow->sink()) ||
             std::ranges::any_of(flow->steps(), holds);
    };
    if (!std::ranges::all_of(test.via(), is_on_the_way)) continue;
    if (!test.avoiding().empty() && is_on_the_way(test.avoiding())) continue;
    if (flow->library() && !(is_permitted(flow->from()) && is_permitted(flow->to()))) continue;
    Context of_flow = context;
    of_flow.in_background = std::ranges::any_of(
        flow->steps(), [&](const pb::CodePoint& step) { return is_in_background(step.method()); });
    if (const auto route = admit(flow->routes(), flow->library(), false, of_flow)) {
      hits.add(cite(*flow, *route),
               fmt::format("{} {} {}", flow->from(), flow->sink().method(), flow->sink().offset()));
    }
  }
}

void Matcher::find_in_manifest(const pb::Condition& condition, Hits& hits) const {
  const pb::App& app = bundle_.app();
  for (const std::string& written : condition.permission()) {
    const auto requested = std::ranges::find_if(
        app.permissions(), [&](const std::string& name) { return is_named(name, written); });
    if (requested != app.permissions().end()) hits.add(cite_permission(*requested));
  }
  if (condition.has_component()) {
    for (const pb::Component& component : app.components()) {
      if (passes(condition.component(), component)) hits.add(cite(component));
    }
  }
  if (condition.has_app() && passes(condition.app())) hits.add(cite(app));
}

void Matcher::find_in_package(const pb::Condition& condition, Hits& hits) const {
  const auto find = [&](bool asked, const auto& facts, const auto& wanted) {
    if (!asked) return;
    for (const auto& fact : facts) {
      if (!hits.full() && wanted(fact)) hits.add(cite(fact));
    }
  };
  find(condition.has_anomaly(), bundle_.anomalies(), [&](const pb::Anomaly& anomaly) {
    const auto& test = condition.anomaly();
    return allows(test.id(), anomaly.id()) &&
           agrees(test.has_tampering(), test.tampering(), anomaly.tampering());
  });
  find(condition.has_gap(), bundle_.gaps(), [&](const pb::Gap& gap) {
    const auto& test = condition.gap();
    return allows(test.kind(), gap.kind()) &&
           agrees(test.has_main_logic(), test.main_logic(), gap.main_logic());
  });
  find(condition.has_signer(), bundle_.signers(), [&](const pb::Signer& signer) {
    const auto& test = condition.signer();
    return allows(test.sha256(), signer.sha256()) &&
           patterns_.found(test.subject(), signer.subject()) &&
           agrees(test.has_verified(), test.verified(), signer.verified()) &&
           agrees(test.has_test_key(), test.test_key(), !signer.test_key().empty());
  });
  find(condition.has_file(), bundle_.files(), [&](const pb::FileEntry& file) {
    const auto& test = condition.file();
    return allows(test.type(), file.type()) && patterns_.found(test.name(), file.name());
  });
  find(condition.has_indicator(), bundle_.indicators(), [&](const pb::Indicator& indicator) {
    const auto& test = condition.indicator();
    return allows(test.type(), indicator.type()) &&
           patterns_.found(test.value(), indicator.value());
  });
}

std::optional<const pb::Route*> Matcher::admit(
    const google::protobuf::RepeatedPtrField<pb::Route>& routes, bool library, bool needs_route,
    const Context& context) const {
  for (const pb::Where* where : context.wheres) {
    if (!agrees(where->has_library(), where->library(), library)) return std::nullopt;
    needs_route = needs_route || asks_for_route(*where);
  }
  const pb::Route* best = nullptr;
  for (const pb::Route& route : routes) {
    if (!context.facts->entry.empty() && entry_name(route) != context.facts->entry) continue;
    const auto satisfied = [&](const pb::Where* where) {
      return passes(*where, route, context.in_background);
    };
    if (!std::ranges::all_of(context.wheres, satisfied)) continue;
    // A route from a component tells the reader more than one from a bare callback.
    if (route.entry().kind() != pb::Entry::callback) return &route;
    if (best == nullptr) best = &route;
  }
  if (best == nullptr && needs_route) return std::nullopt;
  return best;
}

bool Matcher::is_permitted(const std::string& capability) const {
  // Code that another app loads runs with that app's permissions.
  if (bundle_.app().package().empty() || !bundle_.origin().empty()) return true;
  const auto& needed = catalogue_[capability].permissions();
  return needed.empty() ||
         std::ranges::any_of(needed, [&](const auto& name) { return permissions_.contains(name); });
}

bool Matcher::is_in_background(const std::string& method) const {
  // A receiver need not be declared, and a worker runs in a library's service.
  return method.find("->onReceive(Landroid/content/Context;") != std::string::npos ||
         method.find("->doWork(") != std::string::npos ||
         services_.contains(java_name(method.substr(0, method.find("->"))));
}

bool Matcher::is_in_background(const pb::Route& route) const {
  const pb::Entry::Kind kind = route.entry().kind();
  return kind == pb::Entry::service || kind == pb::Entry::receiver ||
         visits(route, [&](const std::string& method) { return is_in_background(method); });
}

bool Matcher::names_launcher(const std::string& value) const {
  const std::string name = java_name(value);
  const std::string& package = bundle_.app().package();
  // In getPackageName() + ".Main", only the end is a constant.
  return std::ranges::any_of(launchers_, [&](const std::string& launcher) {
    return name == launcher ||
           (launcher.starts_with(package + ".") && name.ends_with(launcher.substr(package.size())));
  });
}

bool Matcher::passes(const pb::Where& where, const pb::Route& route, bool in_background) const {
  const pb::Entry& entry = route.entry();
  return allows(where.entry(), entry.kind()) && allows_one_of(where.action(), entry.actions()) &&
         agrees(where.has_exported(), where.exported(), entry.exported()) &&
         agrees(where.has_user_action(), where.user_action(), route.user_action()) &&
         (!where.has_user_action() || route.user_action() || entry.kind() != pb::Entry::script) &&
         (!where.has_within() || std::cmp_less_equal(route.path_size(), where.within())) &&
         (!where.has_background() ||
          where.background() == (in_background || is_in_background(route))) &&
         visits(route,
                [&](const std::string& name) { return patterns_.found(where.through(), name); }) &&
         (!where.has_launcher() ||
          where.launcher() == launchers_.contains(java_name(entry.component())));
}

bool Matcher::passes(const pb::UseTest& test, const Use& use) const {
  if (!patterns_.found(test.api(), use.at().api()) ||
      !patterns_.found(test.code(), use.at().code())) {
    return false;
  }
  if (use.string != nullptr) {
    return test.arguments().empty() && patterns_.found(test.value(), use.string->value());
  }
  return test.value().empty() && std::ranges::all_of(test.arguments(), [&](const auto& wanted) {
           return std::ranges::any_of(use.call->arguments(),
                                      [&](const auto& given) { return passes(wanted, given); });
         });
}

bool Matcher::passes(const pb::ArgumentTest& test, const pb::Argument& argument) const {
  const std::string& value = argument.value();
  return test.position() == argument.position() && allows(test.equals(), value) &&
         !contains(test.differs(), value) && patterns_.found(test.matches(), value) &&
         (!test.has_launcher() || test.launcher() == names_launcher(value));
}

bool Matcher::holds_text(const google::protobuf::RepeatedPtrField<pb::MetaData>& meta_data,
                         const std::string& pattern) const {
  return pattern.empty() || std::ranges::any_of(meta_data, [&](const pb::MetaData& data) {
           return patterns_.found(pattern, data.name()) || patterns_.found(pattern, data.value()) ||
                  patterns_.found(pattern, data.xml());
         });
}

bool Matcher::passes(const pb::AppTest& test) const {
  const pb::App& app = bundle_.app();
  return !app.package().empty() && patterns_.found(test.package(), app.package()) &&
         patterns_.found(test.label(), app.label()) &&
         holds_text(app.meta_data(), test.meta_data()) &&
         agrees(test.has_embedded(), test.embedded(), !bundle_.origin().empty());
}

bool Matcher::passes(const pb::ComponentTest& test, const pb::Component& component) const {
  const auto has_action = [&](const pb::IntentFilter& filter) {
    return allows_one_of(test.action(), filter.actions());
  };
  return allows(test.kind(), component.kind()) &&
         allows_name(test.permission(), component.permission()) &&
         agrees(test.has_exported(), test.exported(), component.exported()) &&
         agrees(test.has_enabled(), test.enabled(), component.enabled()) &&
         agrees(test.has_launcher(), test.launcher(), is_launcher(component)) &&
         (test.action().empty() || std::ranges::any_of(component.filters(), has_action)) &&
         holds_text(component.meta_data(), test.meta_data());
}

}  // namespace tripod::rules
