find_package(CLI11 REQUIRED)

# Shared with tripod-tools.
add_library(client_core STATIC inputs.cc output.cc scan.cc session.cc)
target_include_directories(client_core PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(client_core PUBLIC tripod_bus tripod_render tripod_store)

tripod_program(tripod
  SOURCES allow.cc inspect.cc main.cc records.cc rescore.cc
  LINKS client_core extractor_launcher CLI11::CLI11)
