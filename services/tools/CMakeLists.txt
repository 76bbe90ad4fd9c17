find_package(CLI11 REQUIRED)

tripod_program(tripod-tools
  SOURCES knowledge.cc main.cc
  USES knowledge llm verdict
  LINKS client_core CLI11::CLI11)
# Parsing a few options gains nothing from the optimiser, which is slow on CLI11.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)
