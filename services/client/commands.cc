#include "client/commands.h"

namespace tripod::client {

std::vector<Command> commands() {
  return {
      {"scan", "Analyse apps and print their reports", scan_command},
      {"submit", "Queue apps for analysis", submit_command},
      {"show", "Print stored reports", show_command},
      {"list", "Search the stored reports, and print a line for each", list_command},
      {"batch", "Print the digest of a bulk run", batch_command},
      {"note", "Keep notes, tags, tasks and your own verdict on a sample", note_command},
      {"status", "Say what jobs wait on, and why any failed", status_command},
      {"cancel", "Stop running jobs", cancel_command},
      {"retry", "Resume failed or cancelled jobs; with no hash, every failed one", retry_command},
      {"keygen", "Make a pair of keys for a host of a cluster", keygen_command},
      {"inspect", "Look inside one app, and store nothing", inspect_command},
      {"ask", "Have the agents look into a question about a stored sample", ask_command},
      {"similar", "Find a sample's relatives, or say what differs between two samples"},
      {"mcp", "Serve reports, code and notes to an MCP client"},
      {"rescore", "Apply the present rules and policy to stored samples, with no model",
       rescore_command},
      {"allow", "Silence a false alarm for a verified signer, package and rule", allow_command},
      {"export", "Write the store to a file that another can import", export_command},
      {"import", "Merge exports into the store", import_command},
      {"backup", "Copy the store consistently, even while it is in use", backup_command},
      {"restore", "Put a backup in place of the store", restore_command},
      {"prune", "Delete old samples, transcripts or reports", prune_command},
      {"rules", "Check and test your own rules"},
      {"knowledge", "Import, update and search MITRE ATT&CK, and add playbooks"},
      {"eval", "Score the verdicts on labelled samples"},
      {"model", "Fetch and choose a local model"},
      {"doctor", "Check the install, and that the model follows a schema"},
      {"health", "Say whether the running tripodd takes samples, and why not", health_command},
      {"metrics", "Print the running tripodd's metrics, as Prometheus reads them", metrics_command},
      {"web", "Print a link that signs in to the web page", web_command},
      {"webhook", "Show, test or clear the webhook's outbox", webhook_command},
      {"completion", "Print a script that completes commands in a shell"},
      {"manual", "Print the man page, for 'man -l -'"},
  };
}

}  // namespace tripod::client
