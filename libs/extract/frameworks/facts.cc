#include <fmt/format.h>

#include <algorithm>

#include "extract/frameworks/frameworks.h"
#include "extract/frameworks/pages.h"
#include "extract/string_matcher.h"

namespace tripod::extract {
namespace {

constexpr int kListedScripts = 20;
constexpr int kListedBridges = 100;
// Lighter strings, such as "su", mean something only where Java code can act on them.
constexpr std::uint32_t kTellingWeight = 6;
// No library holds one of these, whatever its file is called.
constexpr std::uint32_t kDamningWeight = 8;
constexpr std::uint32_t kSensitiveWeight = 5;
constexpr std::size_t kMaxUsesEach = 40;

// Each part of a script that holds something of the catalogue stands for a method.
class ScriptFacts {
 public:
  explicit ScriptFacts(LoadedApp& app) : app_(app), matcher_(app.catalogue(), app.notes()) {}

  // Whether one of them is seldom honest.
  bool add_strings(const ScriptFile& file) {
    bool has_damning = false;
    for (const scripts::Literal& literal : file.script->literals()) {
      if (!literal.may_be_data()) continue;
      matcher_.match(literal.text, [&](const pb::Capability* capability, auto) {
        const scripts::Place place = literal.uses()[0];
        const bool is_damning = capability->weight() >= kDamningWeight;
        has_damning |= is_damning;
        if (capability->weight() < kTellingWeight || !has_room(capability->id())) return;
        add(capability->id(), bounded_value(literal.text), file.cite(literal, place),
            file.is_library(place) && !is_damning);
      });
    }
    return has_damning;
  }

  // Whether a script names it, and it gives sensitive access.
  bool add_bridge(const pb::AppFramework::Bridge& bridge) {
    std::vector<std::string_view> sensitive;
    for (const pb::AppFramework::Ability& ability : bridge.abilities()) {
      const auto& all = app_.catalogue().capabilities();
      if (std::ranges::find(all, ability.capability(), &pb::Capability::id)->weight() >=
          kSensitiveWeight)
        sensitive.emplace_back(ability.capability());
    }
    for (const pb::CodePoint& use : bridge.uses()) {
      if (sensitive.empty() || !has_room("script.bridge")) break;
      add("script.bridge", fmt::format("{}: {}", bridge.name(), fmt::join(sensitive, " ")), use,
          bridge.library());
    }
    return !sensitive.empty() && !bridge.uses().empty();
  }

  void move_to(pb::Bundle& bundle) && {
    for (auto& [name, part] : parts_) *bundle.add_methods() = std::move(part);
  }

 private:
  bool has_room(const std::string& capability) {
    const std::size_t before = counts_[capability]++;
    if (before == kMaxUsesEach)
      app_.notes().gap("limit", capability, "scripts use it more often than a Bundle lists");
    return before < kMaxUsesEach;
  }

  void add(const std::string& capability, std::string value, pb::CodePoint at, bool is_library) {
    pb::MethodFacts& part = parts_[at.method()];
    part.set_library(is_library && (part.strings().empty() || part.library()));
    part.set_method(at.method());
    part.set_script(true);
    pb::StringUse& use = *part.add_strings();
    use.set_capability(capability);
    use.set_value(std::move(value));
    *use.mutable_at() = std::move(at);
  }

  LoadedApp& app_;
  StringMatcher matcher_;
  std::map<std::string, pb::MethodFacts> parts_;
  std::map<std::string, std::size_t> counts_;
};

void note_unread(const pb::FrameworkProfile& profile, const pb::AppFramework& framework,
                 bool is_main, Notes& notes) {
  bool has_strings = false;
  for (const pb::AppFramework::Script& script : framework.scripts()) {
    has_strings |= script.strings() > 0 && !script.library();
    if (!script.problem().empty()) notes.gap("unread-script", script.file(), script.problem());
  }
  (notes.*(is_main ? &Notes::major_gap : &Notes::gap))(
      "foreign-logic",
      framework.scripts().empty() ? framework.signs(0).where() : framework.scripts(0).file(),
      fmt::format("{}the app's logic is {} on {}, {}", profile.incidental() ? "some of " : "",
                  profile.logic(), profile.name(),
                  has_strings
                      ? "whose strings and bridges were read, but not what it does with them"
                      : "and no script of its own could be read"));
}

void keep_first(auto& list, int most) {
  if (list.size() > most) list.DeleteSubrange(most, list.size() - most);
}

}  // namespace

void add_framework_facts(LoadedApp& app, std::span<const CatalogueUse> uses, pb::Bundle& bundle) {
  const std::vector<Framework>& found = app.frameworks().found;
  std::optional<ScriptFacts> facts;
  if (!found.empty()) facts.emplace(app);
  for (auto next = found.begin(); pb::AppFramework & framework : describe_frameworks(app, uses)) {
    if (framework.packer()) {
      app.notes().major_gap("packed", framework.signs(0).where(),
                            fmt::format("the app is packed with {}, which hides code until it runs",
                                        framework.name()));
    } else if (facts) {
      const Framework& source = *next++;
      bool is_main = !source.profile->incidental() || is_shell_for(app, source);
      for (const ScriptFile& file : source.scripts) is_main |= facts->add_strings(file);
      for (const pb::AppFramework::Bridge& bridge : framework.bridges())
        is_main |= facts->add_bridge(bridge);
      note_unread(*source.profile, framework, is_main, app.notes());
    }
    keep_first(*framework.mutable_scripts(), kListedScripts);
    keep_first(*framework.mutable_bridges(), kListedBridges);
    *bundle.add_frameworks() = std::move(framework);
  }
  if (!facts) return;
  std::move(*facts).move_to(bundle);
  add_script_indicators(app, bundle);
}

}  // namespace tripod::extract
