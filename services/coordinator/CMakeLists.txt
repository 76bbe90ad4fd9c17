find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

# Apart from the program, so that tests can drive it.
add_library(coordinator_spool STATIC spool.cc spool_files.cc)
target_include_directories(coordinator_spool PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(coordinator_spool PUBLIC extractor_launcher tripod_store)

tripod_program(tripodd
  SOURCES
    daemon.cc
    desk.cc
    log.cc
    lookups.cc
    main.cc
    office.cc
    scheduler.cc
    spool_watcher.cc
    supervisor.cc
  USES bus jobs
  LINKS coordinator_spool CLI11::CLI11 spdlog::spdlog)
