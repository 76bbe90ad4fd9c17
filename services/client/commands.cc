#include "client/commands.h"

namespace tripod::client {

std::vector<Command> commands() {
  std::vector<Command> all;
  const auto add = [&all](const char* group, std::initializer_list<Command> members) {
    for (const Command& member : members) all.emplace_back(member).group = group;
  };
  add("Analysing", {
                       {"scan", "Analyse apps and print their reports", scan_command},
                       {"submit", "Queue apps for analysis", submit_command},
                       {"status", "Say what jobs wait on, and why any failed", status_command},
                       {"cancel", "Stop running jobs", cancel_command},
                       {"retry", "Resume failed or cancelled jobs", retry_command},
                   });
  add("Investigating",
      {
          {"batch", "Print the digest of a bulk run", batch_command},
          {"list", "Search the stored reports", list_command},
          {"show", "Print stored reports", show_command},
          {"inspect", "Look inside one app, and store nothing", inspect_command},
          {"ask", "Have the agents look into a question about a sample", ask_command},
          {"audit", "Check somebody else's report against the sample"},
          {"similar", "Find a sample's relatives, or what differs between two"},
          {"note", "Keep notes, tags, tasks and your own verdict on a sample", note_command},
          {"web", "Print a link that signs in to the web page", web_command},
          {"mcp", "Serve reports, code and notes to an MCP client"},
      });
  add("Tuning",
      {
          {"model", "Fetch and choose a local model"},
          {"rules", "Check and test your own rules"},
          {"knowledge", "Import and search MITRE ATT&CK, and add playbooks"},
          {"allow", "Silence a false alarm for a signer, package and rule", allow_command},
          {"rescore", "Apply the present rules and policy to stored samples", rescore_command},
          {"eval", "Score the verdicts on labelled samples"},
      });
  add("The store",
      {
          {"export", "Write the store to a file that another can import", export_command},
          {"import", "Merge exports into the store", import_command},
          {"backup", "Copy the store consistently, even while it is in use", backup_command},
          {"restore", "Put a backup in place of the store", restore_command},
          {"prune", "Delete old samples, transcripts or reports", prune_command},
      });
  add("Operating",
      {
          {"doctor", "Check the install, and that the model follows a schema"},
          {"health", "Say whether tripodd takes samples, and why not", health_command},
          {"metrics", "Print tripodd's metrics, as Prometheus reads them", metrics_command},
          {"webhook", "Show, test or clear the webhook's outbox", webhook_command},
          {"keygen", "Make a pair of keys for a host of a cluster", keygen_command},
          {"completion", "Print a script that completes commands in a shell"},
          {"manual", "Print the man page, for 'man -l -'"},
      });
  return all;
}

}  // namespace tripod::client
