// tripod: the client.
#include "client/command_line.h"
#include "client/commands.h"

int main(int argc, char** argv) {
  return tripod::client::run_command_line(tripod::client::commands(), argc, argv);
}
