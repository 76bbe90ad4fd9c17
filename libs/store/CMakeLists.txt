find_package(RocksDB REQUIRED GLOBAL)

# Only store.cc calls RocksDB, so a program that merely adds samples does not load it.
tripod_library(store
  SOURCES cases.cc directory.cc disk.cc index.cc reports.cc reserve.cc samples.cc sightings.cc
          store.cc terms.cc timestamp.cc
  USES base verdict)
# Statically: resolving the shared library's symbols would slow every cold scan.
target_link_libraries(tripod_store PRIVATE RocksDB::rocksdb)
