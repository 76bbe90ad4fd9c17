add_custom_target(fuzzers)

# tripod_fuzzer(NAME library...) makes fuzzers/NAME from NAME_fuzzer.cc; run.sh makes its seeds.
# Without TRIPOD_FUZZ the file is only compiled, so that it is linted and cannot go stale.
function(tripod_fuzzer name)
  set(target ${name}_fuzzer)
  if(TRIPOD_FUZZ)
    add_executable(${target} ${target}.cc)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/fuzzers)
  else()
    add_library(${target} OBJECT ${target}.cc)
  endif()
  list(TRANSFORM ARGN PREPEND tripod_)
  target_include_directories(${target} PRIVATE ${CMAKE_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${ARGN})
  add_dependencies(fuzzers ${target})
endfunction()

tripod_fuzzer(bundle apk)
tripod_fuzzer(dex extract)
tripod_fuzzer(manifest apk)
tripod_fuzzer(package apk)
tripod_fuzzer(records records)
tripod_fuzzer(signing apk)
tripod_fuzzer(strings extract)
tripod_fuzzer(table apk)
tripod_fuzzer(zip archive)
