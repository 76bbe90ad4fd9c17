#include "extract/method_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tripod::extract {
namespace {

using Kind = CatalogueUse::Kind;

constexpr std::size_t kMaxMethods = 4000;
// Rationed by capability, so that padding an app with one cannot crowd out another.
constexpr std::size_t kMaxOwnMethodsEach = 200;
constexpr std::size_t kMaxOtherMethodsEach = 12;
constexpr int kMaxUsesOfOneInMethod = 16;
constexpr std::uint32_t kTellingWeight = 5;

using flow::Constant;

void add_argument(std::uint32_t position, std::vector<Constant> values, bool is_object,
                  pb::Call& call) {
  for (Constant& constant : values) {
    const bool is_null =
        constant.kind == Constant::Kind::kNumber && is_object && constant.value == "0";
    if (constant.kind == Constant::Kind::kUnknown || is_null) continue;
    pb::Argument& argument = *call.add_arguments();
    argument.set_position(position);
    argument.set_value(std::move(constant.value));
  }
}

// The words of a command as one line, if its first is known.
std::vector<Constant> as_line(const std::vector<std::vector<Constant>>& words) {
  if (words.empty()) return {};
  std::vector<Constant> lines = words[0];
  for (Constant& line : lines) {
    for (const std::vector<Constant>& word : std::span(words).subspan(1)) {
      line.value += ' ';
      line.value += word.size() == 1 && word[0].is_exact() ? word[0].value : flow::kUnknownPart;
    }
  }
  return lines;
}

void add_arguments(LoadedApp& app, const CatalogueUse& use, pb::Call& call) {
  flow::Constants& constants = app.constants();
  const auto place = flow::place_of(constants.bodies(), {use.method, use.offset & 0xffffff});
  if (!place) return;
  if (use.kind == Kind::kReflectiveCall) {
    auto given = constants.elements_of(*place, place->operand_count() - 1);
    for (std::uint32_t i = 0; i < given.size(); ++i)
      add_argument(i, std::move(given[i]), true, call);
    return;
  }
  const std::uint32_t first = place->instruction().op == dex::Op::kInvokeStatic ? 0 : 1;
  const program::Program& program = app.program();
  const auto parameters = program.parameters(program.method(place->called()).proto);
  for (std::uint32_t position = 0; position < parameters.size(); ++position) {
    const std::string_view type = program.descriptor(parameters[position]);
    if (type == "F" || type == "D") continue;
    add_argument(position,
                 type == "[Ljava/lang/String;" || type == "Ljava/util/List;"
                     ? as_line(constants.elements_of(*place, first + position))
                     : constants.of(*place, first + position),
                 type.size() > 1, call);
  }
}

}  // namespace

std::vector<std::span<const CatalogueUse>> choose_methods(LoadedApp& app,
                                                          std::span<const CatalogueUse> uses) {
  std::vector<std::span<const CatalogueUse>> methods;
  while (!uses.empty()) {
    const auto size =
        std::ranges::upper_bound(uses, uses[0].method, {}, &CatalogueUse::method) - uses.begin();
    methods.push_back(uses.first(size));
    uses = uses.subspan(size);
  }
  const program::CallGraph& graph = app.call_graph();
  const auto standing = [&](std::span<const CatalogueUse> run) {
    const program::MethodId method = run[0].method;
    return (graph.is_reachable(method) ? 0 : 4) + (app.ownership().is_library(method) ? 2 : 0) +
           (graph.is_rooted(method) ? 0 : 1);
  };
  std::ranges::stable_sort(methods, {}, standing);

  std::map<std::pair<std::string_view, bool>, std::size_t> taken;
  std::map<std::string_view, std::pair<std::size_t, bool>>
      left_out;  // How many, and whether any matters.
  std::size_t kept = 0;
  std::erase_if(methods, [&](std::span<const CatalogueUse> run) {
    const bool own = standing(run) < 2;
    std::set<const pb::Capability*> capabilities;
    for (const CatalogueUse& use : run) capabilities.insert(use.capability);
    bool has_room = false;
    bool is_first = false;
    for (const pb::Capability* capability : capabilities) {
      const std::size_t before = taken[{capability->id(), own}]++;
      const bool is_plumbing = std::ranges::count(capability->groups(), "plumbing") > 0;
      has_room |= before < (own && !is_plumbing ? kMaxOwnMethodsEach : kMaxOtherMethodsEach);
      is_first |= before < kMaxOtherMethodsEach;
    }
    if (is_first || (has_room && kept < kMaxMethods)) {
      ++kept;
      return false;
    }
    for (const pb::Capability* capability : capabilities) {
      if (capability->weight() == 0 || standing(run) >= 4) continue;
      auto& [count, matters] = left_out[capability->id()];
      ++count;
      matters |= own && capability->weight() >= kTellingWeight;
    }
    return true;
  });
  std::vector<std::string> minor;
  for (const auto& [id, tally] : left_out) {
    if (tally.second) {
      app.notes().major_gap("limit", id,
                            fmt::format("{} more methods use it than a Bundle lists", tally.first));
    } else {
      minor.push_back(fmt::format("{} ({})", id, tally.first));
    }
  }
  if (!minor.empty()) {
    app.notes().gap("limit", "repeated uses",
                    fmt::format("more methods than a Bundle lists use {}", fmt::join(minor, ", ")));
  }
  return methods;
}

pb::MethodFacts describe_method(LoadedApp& app, Citations& citations,
                                std::span<const CatalogueUse> uses) {
  const program::MethodId method = uses[0].method;
  pb::MethodFacts facts;
  facts.set_method(app.program().method_name(method));
  facts.set_library(app.ownership().is_library(method));
  std::map<const pb::Capability*, int> counts;
  for (const CatalogueUse& use : uses) {
    pb::CodePoint at = citations.cite(method, use.offset);
    if (at.code().empty()) continue;  // Dead code.
    const int before = counts[use.capability]++;
    if (before == kMaxUsesOfOneInMethod && use.capability->weight() >= kTellingWeight) {
      app.notes().gap("limit", facts.method(),
                      "it uses " + use.capability->id() + " more often than a Bundle lists");
    }
    if (before >= kMaxUsesOfOneInMethod) continue;
    if (use.kind == Kind::kString) {
      pb::StringUse& string = *facts.add_strings();
      string.set_capability(use.capability->id());
      string.set_value(use.text);
      *string.mutable_at() = std::move(at);
      continue;
    }
    pb::Call& call = *facts.add_calls();
    call.set_capability(use.capability->id());
    *call.mutable_permissions() = use.capability->permissions();
    if (use.kind == Kind::kCall || use.kind == Kind::kReflectiveCall) add_arguments(app, use, call);
    if (use.kind != Kind::kCall) at.set_api(use.text);
    *call.mutable_at() = std::move(at);
  }
  return facts;
}

}  // namespace tripod::extract
