// Evaluates rules on one Bundle, without its children.
#pragma once

#include <optional>
#include <set>

#include "rules/facts.h"
#include "rules/lint.h"
#include "rules/patterns.h"

namespace tripod::rules {

// What a condition cites, if it holds. Each test cites only the first few things that it finds.
using Match = std::optional<std::vector<pb::Evidence>>;

// Its arguments must outlive it, and the rules must have passed the lint.
class Matcher {
 public:
  Matcher(const pb::Bundle& bundle, const RulesById& rules, const Patterns& patterns,
          const Catalogue& catalogue);

  // Remembered, since rules build on one another.
  const Match& match(const pb::Rule& rule);

 private:
  // The facts in scope, and every `where` on the way down to a condition.
  struct Context {
    const Facts* facts = nullptr;
    std::vector<const pb::Where*> wheres;
    bool in_background = false;  // Known of the fact, whatever its route.
  };
  class Hits;

  Match evaluate(const pb::Condition& condition, Context context);
  Match evaluate_in_each_scope(const pb::Condition& condition, Context context);
  Match combine(const pb::Condition& condition, const Context& context);

  void find_uses(const pb::UseTest& test, const Context& context, Hits& hits) const;
  void find_flows(const pb::FlowTest& test, const Context& context, Hits& hits) const;
  void find_in_manifest(const pb::Condition& condition, Hits& hits) const;
  void find_in_package(const pb::Condition& condition, Hits& hits) const;

  // Nothing if the context rules this code out. Otherwise the route to cite, or null for none.
  std::optional<const pb::Route*> admit(const google::protobuf::RepeatedPtrField<pb::Route>& routes,
                                        bool library, bool needs_route,
                                        const Context& context) const;
  // Libraries carry code for permissions that the app never asks for, and that code cannot work.
  bool is_permitted(const std::string& capability) const;
  bool is_in_background(const std::string& method) const;
  bool is_in_background(const pb::Route& route) const;
  bool names_launcher(const std::string& value) const;
  bool passes(const pb::Where& where, const pb::Route& route, bool in_background) const;
  bool passes(const pb::UseTest& test, const Use& use) const;
  bool passes(const pb::ArgumentTest& test, const pb::Argument& argument) const;
  bool passes(const pb::AppTest& test) const;
  bool holds_text(const google::protobuf::RepeatedPtrField<pb::MetaData>& meta_data,
                  const std::string& pattern) const;
  bool passes(const pb::ComponentTest& test, const pb::Component& component) const;

  const pb::Bundle& bundle_;
  const RulesById& rules_;
  const Patterns& patterns_;
  const Catalogue& catalogue_;
  Facts facts_;
  std::set<std::string_view> permissions_;  // Requested, or guarding a component.
  std::set<std::string_view> services_;
  std::set<std::string> launchers_;  // Java names, of aliases and of their targets too.
  std::map<std::pair<const Facts*, pb::Condition::Scope>, std::map<std::string_view, Facts>>
      splits_;
  std::map<const pb::Rule*, Match> matches_;
};

}  // namespace tripod::rules
