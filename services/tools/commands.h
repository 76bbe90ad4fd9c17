// The commands that `tripod` hands to tripod-tools.
#pragma once

#include "client/command.h"

namespace tripod::tools {

// client::commands(), with every `declare` filled in.
std::vector<client::Command> commands();

// Each is defined beside the work that it does.
client::Action rules_command(client::Options& options);
client::Action knowledge_command(client::Options& options);
client::Action model_command(client::Options& options);
client::Action doctor_command(client::Options& options);
client::Action similar_command(client::Options& options);
client::Action audit_command(client::Options& options);
client::Action mcp_command(client::Options& options);
client::Action eval_command(client::Options& options);
client::Action completion_command(client::Options& options);
client::Action manual_command(client::Options& options);

// Those of `knowledge` that concern playbooks.
std::vector<client::Command> playbook_commands();

}  // namespace tripod::tools
