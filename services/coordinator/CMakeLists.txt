find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

# Apart from the program, so that tests can drive it.
add_library(coordinator_spool STATIC spool.cc spool_files.cc)
target_include_directories(coordinator_spool PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(coordinator_spool PUBLIC extractor_launcher tripod_store)

# Shared with the programs that write to tripodd's log.
add_library(coordinator_log STATIC log.cc)
target_include_directories(coordinator_log PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(coordinator_log PUBLIC tripod_base PRIVATE spdlog::spdlog)

tripod_program(tripodd
  SOURCES
    daemon.cc
    desk.cc
    lookups.cc
    main.cc
    office.cc
    scheduler.cc
    spool_watcher.cc
    supervisor.cc
  USES bus jobs
  LINKS coordinator_spool CLI11::CLI11 coordinator_log)
