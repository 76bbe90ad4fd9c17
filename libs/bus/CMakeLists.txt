find_package(cppzmq REQUIRED)

tripod_library(bus SOURCES connection.cc keys.cc launch.cc socket.cc worker.cc USES base)
target_link_libraries(tripod_bus PRIVATE cppzmq)
set_source_files_properties(socket.cc PROPERTIES COMPILE_DEFINITIONS TRIPOD_VERSION="${PROJECT_VERSION}")
