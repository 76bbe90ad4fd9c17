tripod_library(program
  SOURCES control_flow.cc linker.cc program.cc values.cc
  USES dex)
