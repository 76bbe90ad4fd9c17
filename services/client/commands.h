// Every command of `tripod`.
#pragma once

#include "client/command.h"

namespace tripod::client {

// In the order of the help. Those whose libraries would slow every start have no `declare` here:
// tripod-tools has it.
std::vector<Command> commands();

// Each is defined beside the work that it does.
Action scan_command(Options& options);
Action submit_command(Options& options);
Action show_command(Options& options);
Action list_command(Options& options);
Action batch_command(Options& options);
Action note_command(Options& options);
Action export_command(Options& options);
Action import_command(Options& options);
Action backup_command(Options& options);
Action restore_command(Options& options);
Action prune_command(Options& options);
Action status_command(Options& options);
Action cancel_command(Options& options);
Action retry_command(Options& options);
Action keygen_command(Options& options);
Action rescore_command(Options& options);
Action allow_command(Options& options);
Action ask_command(Options& options);
Action inspect_command(Options& options);
Action health_command(Options& options);
Action metrics_command(Options& options);
Action web_command(Options& options);
Action webhook_command(Options& options);

}  // namespace tripod::client
