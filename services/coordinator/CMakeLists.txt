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

# Shared with tripod-node.
add_library(coordinator_host STATIC flags.cc foreman.cc pieces.cc signals.cc supervisor.cc)
target_link_libraries(coordinator_host PUBLIC coordinator_log tripod_bus PRIVATE CLI11::CLI11)

tripod_program(tripodd
  SOURCES
    companions.cc
    conversations.cc
    courier.cc
    crew.cc
    daemon.cc
    desk.cc
    exposition.cc
    gateway.cc
    local_model.cc
    lookups.cc
    main.cc
    metrics.cc
    model_calls.cc
    notifier.cc
    office.cc
    operations.cc
    records.cc
    retention.cc
    scheduler.cc
    scheduler_results.cc
    scheduler_status.cc
    spool_watcher.cc
    web.cc
    webhook.cc
  USES bus jobs records
  LINKS coordinator_spool coordinator_host web_access webhook_signer)
tripod_take_archives(tripodd bz2 crypto lz4 re2 snappy yaml-cpp z zstd)
