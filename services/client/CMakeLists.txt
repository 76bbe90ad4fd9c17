find_package(CLI11 REQUIRED)

tripod_program(tripod
  SOURCES inputs.cc inspect.cc main.cc output.cc records.cc scan.cc session.cc
  USES bus render store
  LINKS extractor_launcher CLI11::CLI11)
