find_package(CLI11 REQUIRED)

# What every client of tripodd needs.
add_library(client_core STATIC
  cited_code.cc
  command.cc
  inputs.cc
  output.cc
  path_list.cc
  progress.cc
  scan.cc
  session.cc
  shard_option.cc
  submitter.cc)
target_include_directories(client_core PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(client_core PUBLIC extractor_launcher tripod_bus tripod_render tripod_store_files)

# Shared with tripod-tools.
add_library(client_commands STATIC
  allow.cc
  ask.cc
  backup.cc
  batch.cc
  chosen_model.cc
  command_line.cc
  commands.cc
  export.cc
  import.cc
  inspect.cc
  list.cc
  note.cc
  prune.cc
  monitoring.cc
  keygen.cc
  queue.cc
  status.cc
  records.cc
  rescore.cc
  trace.cc)
target_link_libraries(client_commands PUBLIC client_core PRIVATE tripod_records CLI11::CLI11)

tripod_program(tripod SOURCES main.cc LINKS client_commands)
tripod_link_bus_statically(tripod re2)
