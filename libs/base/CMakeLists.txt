find_package(fmt REQUIRED GLOBAL)
find_package(tl-expected REQUIRED GLOBAL)
find_package(yaml-cpp REQUIRED GLOBAL)
find_package(OpenSSL REQUIRED GLOBAL)

# What tripod-pack needs, apart from the rest so that the rest can embed packed data.
add_library(tripod_core STATIC file.cc text.cc yaml.cc)
target_include_directories(tripod_core PUBLIC ${CMAKE_SOURCE_DIR}/libs)
target_link_libraries(tripod_core PUBLIC fmt::fmt tl::expected protobuf::libprotobuf yaml-cpp)
add_executable(tripod-pack pack_main.cc)
target_link_libraries(tripod-pack PRIVATE tripod_core)

tripod_library(base
  SOURCES buffer.cc hash.cc nearest.cc notes.cc parallel.cc process.cc typed_text.cc
  LINKS tripod_core tripod_proto OpenSSL::Crypto)
include(settings.cmake OPTIONAL)
