cmake_minimum_required(VERSION 3.25)
project(tripod VERSION 0.1.0 LANGUAGES CXX)

option(TRIPOD_TESTS "Build the tests and benchmarks" OFF)
option(TRIPOD_SANITIZE "Build with ASan and UBSan" OFF)
option(TRIPOD_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

include(libs/toolchain.cmake)
include(libs/targets.cmake)
include(libs/static.cmake)

add_subdirectory(proto)
foreach(library IN LISTS TRIPOD_LAYERS)
  if(EXISTS ${CMAKE_SOURCE_DIR}/libs/${library}/CMakeLists.txt)
    add_subdirectory(libs/${library})
  endif()
endforeach()
tripod_add_subdirectories(services)
add_subdirectory(benchmarks)

if(TRIPOD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
