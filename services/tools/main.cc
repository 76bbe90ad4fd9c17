// tripod-tools: the commands that `tripod` hands on, with its arguments as they were typed.
#include "client/command_line.h"
#include "tools/commands.h"

int main(int argc, char** argv) {
  return tripod::client::run_command_line(tripod::tools::commands(), argc, argv);
}
