# The functions that declare libraries, programs and built-in data.

set(TRIPOD_READING archive apk dex native program flow listing scripts extract binary)
set(TRIPOD_OVER_PROTOBUF rules knowledge llm verdict agents audit render bus store jobs records)
set(TRIPOD_LAYERS base catalogue ${TRIPOD_READING} ${TRIPOD_OVER_PROTOBUF})

function(tripod_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH directory)
    add_subdirectory(${directory})
  endforeach()
endfunction()

# tripod_library(NAME SOURCES file... [USES library...] [LINKS target...])
#
# Makes tripod_NAME. It may use only libraries that come before it in TRIPOD_LAYERS, and the
# libraries that work over Protobuf may use none that reads a sample.
function(tripod_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  list(FIND TRIPOD_LAYERS ${name} own_layer)
  foreach(used IN LISTS arg_USES)
    list(FIND TRIPOD_LAYERS ${used} used_layer)
    if(used_layer EQUAL -1 OR used_layer GREATER_EQUAL own_layer
       OR (name IN_LIST TRIPOD_OVER_PROTOBUF AND used IN_LIST TRIPOD_READING))
      message(FATAL_ERROR "libs/${name} may not use libs/${used}")
    endif()
  endforeach()
  list(TRANSFORM arg_USES PREPEND tripod_)
  add_library(tripod_${name} STATIC ${arg_SOURCES})
  target_link_libraries(tripod_${name} PUBLIC ${arg_USES} ${arg_LINKS})
endfunction()

# tripod_program(NAME SOURCES file... [USES library...] [LINKS target...]) makes bin/NAME.
function(tripod_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  list(TRANSFORM arg_USES PREPEND tripod_)
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${CMAKE_SOURCE_DIR}/services)
  target_link_libraries(${name} PRIVATE ${arg_USES} ${arg_LINKS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
endfunction()

# tripod_embed(TARGET FUNCTION FILE)
#
# Defines `std::string_view tripod::embedded::FUNCTION()`, which returns the bytes of FILE.
function(tripod_embed target function file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cc)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dfunction=${function} -Dfile=${file} -Doutput=${source}
            -P ${CMAKE_SOURCE_DIR}/libs/embed.cmake
    DEPENDS ${file} ${CMAKE_SOURCE_DIR}/libs/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# tripod_embed_yaml(TARGET FUNCTION PROTO file MESSAGE name [EACH field] FILES file...)
#
# Like tripod_embed, for YAML files that are checked against MESSAGE while building and embedded as
# binary Protobuf, which a starting process reads a hundred times faster. The files are merged in
# order; with EACH, every file is one element of that repeated field.
function(tripod_embed_yaml target function)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PROTO;MESSAGE;EACH" "FILES")
  set(packed ${CMAKE_CURRENT_BINARY_DIR}/${function}.binpb)
  set(protos ${CMAKE_SOURCE_DIR}/proto)
  file(GLOB schemas ${protos}/*.proto)
  if(arg_EACH)
    set(arg_MESSAGE ${arg_MESSAGE}.${arg_EACH})
  endif()
  add_custom_command(
    OUTPUT ${packed}
    COMMAND protobuf::protoc -I${protos} --include_imports -o${packed}.schema ${arg_PROTO}
    COMMAND tripod-pack ${packed}.schema tripod.pb.${arg_MESSAGE} ${packed} ${arg_FILES}
    DEPENDS tripod-pack ${schemas} ${arg_FILES}
    VERBATIM)
  tripod_embed(${target} ${function} ${packed})
endfunction()
