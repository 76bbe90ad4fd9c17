find_package(RocksDB REQUIRED GLOBAL)

# Only store.cc calls RocksDB, so a program that merely adds samples does not load it.
tripod_library(store SOURCES directory.cc reports.cc samples.cc store.cc timestamp.cc USES base)
# Statically: resolving the shared library's symbols would slow every cold scan.
target_link_libraries(tripod_store PRIVATE RocksDB::rocksdb)
