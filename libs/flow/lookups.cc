#include "flow/lookups.h"

#include <algorithm>

namespace tripod::flow {
namespace {

using Set = std::vector<Constant>;

// Empty if `place` is no call.
std::string_view called_name(const program::Program& program, const Place& place) {
  return place.is_call() ? program.text(program.method(place.called()).name) : "";
}

bool is_comparison(std::string_view name) {
  return name == "equals" || name == "equalsIgnoreCase" || name == "contentEquals" ||
         name == "areEqual" || name == "compareTo";
}

// What the name of `member` is compared with.
Set compared_names(Constants& constants, Trace& trace, const Place& member) {
  const program::Program& program = constants.hierarchy().program();
  Set names;
  for (const Place& getter : trace.calls_on(member)) {
    if (called_name(program, getter) != "getName") continue;
    for (const Operand use : getter.values->uses(getter.index)) {
      const Place test = getter.at(use.instruction);
      if (use.slot > 1 || !is_comparison(called_name(program, test)) || !trace.step()) continue;
      std::ranges::move(constants.of(trace, test, 1 - use.slot), std::back_inserter(names));
    }
  }
  return names;
}

// The classes whose list of members `member` was taken from.
Set listed_classes(Constants& constants, Trace& trace, const Place& member) {
  Set classes;
  if (!member.is_parameter() && member.instruction().op == dex::Op::kArrayGet) {
    for (const Place& list : trace.origins(member, 0)) {
      const std::string_view getter = called_name(constants.hierarchy().program(), list);
      if (getter.ends_with("Methods") || getter.ends_with("Fields"))
        std::ranges::move(constants.of(trace, list, 0), std::back_inserter(classes));
    }
  }
  if (classes.empty()) classes.emplace_back();
  return classes;
}

}  // namespace

std::vector<Lookup> find_lookups(Constants& constants, const Place& call) {
  Trace trace = constants.trace_from(call.method);
  std::vector<Lookup> lookups;
  for (const Place& member : trace.origins(call, 0)) {
    const std::string_view getter = called_name(constants.hierarchy().program(), member);
    const bool is_asked_for = getter.ends_with("Method") || getter.ends_with("Field");
    const Set names =
        is_asked_for ? constants.of(trace, member, 1) : compared_names(constants, trace, member);
    if (names.empty()) continue;
    for (const Constant& owner :
         is_asked_for ? constants.of(trace, member, 0) : listed_classes(constants, trace, member)) {
      for (const Constant& name : names) {
        lookups.push_back(
            {owner.kind == Constant::Kind::kClass ? owner.value : "",
             name.kind == Constant::Kind::kText && name.is_exact() ? name.value : ""});
      }
    }
  }
  return lookups;
}

std::vector<FieldId> reflected_fields(Constants& constants, const Place& call) {
  const program::Hierarchy& hierarchy = constants.hierarchy();
  const program::Program& program = hierarchy.program();
  std::vector<FieldId> fields;
  for (const Lookup& lookup : find_lookups(constants, call)) {
    const TypeId owner = hierarchy.find(lookup.owner);
    const program::StringId name = program.find_string(lookup.name);
    if (!owner || !name) continue;
    for (const TypeId type : hierarchy.supertypes(owner)) {
      if (hierarchy.is_platform(type)) continue;
      for (const auto& field : program.find_class(type)->fields) {
        if (program.field({field.index}).name == name) fields.push_back({field.index});
      }
    }
  }
  return fields;
}

}  // namespace tripod::flow
