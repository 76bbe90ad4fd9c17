#include "render/framework_tables.h"

#include <fmt/core.h>

#include "render/paths.h"

namespace tripod::render {
namespace {

using Framework = pb::AppFramework;

constexpr int kBriefScripts = 3;
constexpr int kBriefBridges = 10;

std::string describe(const Framework::Sign& sign) { return sign.where() + ' ' + sign.what(); }

std::string describe(const Framework::Script& script) {
  return join({script.format(), file_size(script.size()), count(script.strings(), "string"),
               script.library() ? "comes with the framework" : "", script.problem()});
}

std::string abilities(const Framework::Bridge& bridge) {
  std::vector<std::string> phrases;
  for (const Framework::Ability& ability : bridge.abilities()) phrases.push_back(ability.summary());
  return join(phrases, "; ");
}

std::string remarks(const Framework& framework) {
  return join({framework.packer() ? "a packer" : "", around("inside ", framework.origin())});
}

void put_bridge(Page& page, const Framework::Bridge& bridge, bool complete) {
  page.field(4, "Bridge", bridge.name() + around(": ", abilities(bridge)));
  if (!complete) return;
  page.field(6, "class", bridge.java_class() + (bridge.library() ? " (the framework's)" : ""));
  page.field(6, "offers", join(bridge.methods()));
  for (const pb::CodePoint& use : bridge.uses()) page.field(6, "named in", use.method());
}

}  // namespace

std::vector<Table> framework_tables(const List<Framework>& frameworks, const std::string& sha256,
                                    const std::string& origin) {
  Table found{"frameworks", "Frameworks and packers", "", {"Name", "Evidence"}};
  Table scripts{"scripts",
                "Scripts",
                "Their strings were read, and not their logic.",
                {"File", "What it is"}};
  Table bridges{"bridges",
                "Bridges",
                "What the code behind each lets a script do.",
                {"Name", "Capabilities", "Named in"}};
  for (const Framework& framework : frameworks) {
    const CodePaths paths{sha256, framework.origin().empty() ? origin : framework.origin()};
    std::vector<std::string> signs;
    for (const Framework::Sign& sign : framework.signs()) signs.push_back(describe(sign));
    found.rows.push_back(
        {words(framework.name(), remarks(framework)),
         words(join(signs, ". "), around("Packages: ", join(framework.packages())))});
    for (const Framework::Script& script : framework.scripts()) {
      scripts.rows.push_back(
          {{.text = script.file(),
            .link = script.parts() == 0 ? "" : paths.to(pb::Query::method, script.file())},
           words(describe(script))});
    }
    for (const Framework::Bridge& bridge : framework.bridges()) {
      Cell use = words("");
      if (!bridge.uses().empty()) {
        use.text = member_name(bridge.uses(0).method());
        use.link = paths.to(bridge.uses(0));
      }
      bridges.rows.push_back({{.text = bridge.name(),
                               .note = bridge.java_class(),
                               .link = bridge.abilities().empty()
                                           ? paths.to(pb::Query::class_info, bridge.java_class())
                                           : paths.to(bridge.abilities(0).at())},
                              words(abilities(bridge), around("Offers ", join(bridge.methods()))),
                              use});
    }
    scripts.omitted += framework.script_count() - framework.scripts_size();
    bridges.omitted += framework.bridge_count() - framework.bridges_size();
  }
  return {found, scripts, bridges};
}

void put_frameworks(Page& page, const List<Framework>& frameworks, bool complete) {
  if (!frameworks.empty()) page.section("Frameworks and packers");
  for (const Framework& framework : frameworks) {
    page.tab(2).put(framework.name(), Ink::kBold);
    page.put(around("  (", remarks(framework), ")"), Ink::kDim).end();
    for (const Framework::Sign& sign : framework.signs()) page.field(4, "Evidence", describe(sign));
    int scripts = 0;
    for (const Framework::Script& script : framework.scripts()) {
      if (!complete && (script.library() || scripts == kBriefScripts)) break;
      ++scripts;
      page.field(4, "Script", script.file() + ": " + describe(script));
    }
    if (complete) page.field(4, "Packages", join(framework.packages()));
    int bridges = 0;
    for (const Framework::Bridge& bridge : framework.bridges()) {
      if (!complete && (bridge.library() || bridge.abilities().empty() || bridges == kBriefBridges))
        break;
      ++bridges;
      put_bridge(page, bridge, complete);
    }
    const auto more = [](std::uint32_t left, std::string_view noun) {
      return left == 0 ? "" : count(left, fmt::format("more {}", noun));
    };
    page.field(4, "And",
               join({more(framework.script_count() - scripts, "script"),
                     more(framework.bridge_count() - bridges, "bridge")}));
  }
}

}  // namespace tripod::render
