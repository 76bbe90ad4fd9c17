find_package(GTest REQUIRED)

# Tests spend their time in the libraries, so optimising their own code only slows the build.
add_compile_options(-O0)

add_library(test_support STATIC support/fixtures.cc)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC tripod_base GTest::gmock)

# tripod_test(NAME SOURCES file... [USES library...] [LINKS target...]) makes tests/NAME_test.
function(tripod_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  list(TRANSFORM arg_USES PREPEND tripod_)
  add_executable(${name}_test ${arg_SOURCES})
  target_include_directories(${name}_test PRIVATE ${CMAKE_SOURCE_DIR}/services)
  target_link_libraries(${name}_test PRIVATE test_support GTest::gmock_main ${arg_USES} ${arg_LINKS})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
  if(DEFINED ENV{TRIPOD_NO_SKIPS})
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
  endif()
endfunction()

tripod_add_subdirectories(.)
