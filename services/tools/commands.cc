#include "tools/commands.h"

#include <map>

#include "client/commands.h"

namespace tripod::tools {

std::vector<client::Command> commands() {
  const std::map<std::string, client::Action (*)(client::Options&)> ours = {
      {"completion", completion_command}, {"manual", manual_command},   {"eval", eval_command},
      {"knowledge", knowledge_command},   {"rules", rules_command},     {"model", model_command},
      {"doctor", doctor_command},         {"similar", similar_command}, {"mcp", mcp_command},
      {"audit", audit_command},
  };
  std::vector<client::Command> all = client::commands();
  for (client::Command& command : all) {
    if (!command.declare) command.declare = ours.at(command.name);
  }
  return all;
}

}  // namespace tripod::tools
