find_package(RocksDB REQUIRED GLOBAL)

# What clients and workers need. It stands apart so that they cannot be linked with RocksDB.
add_library(tripod_store_files STATIC
  cases.cc directory.cc reserve.cc samples.cc terms.cc timestamp.cc)
target_link_libraries(tripod_store_files PUBLIC tripod_verdict)

tripod_library(store
  SOURCES disk.cc index.cc reports.cc sightings.cc store.cc
  USES base verdict
  LINKS tripod_store_files)
# Statically: resolving the shared library's symbols would slow every cold scan.
target_link_libraries(tripod_store PRIVATE RocksDB::rocksdb)
