# Linked statically: resolving the shared library's symbols would slow every process's start.
set(Protobuf_USE_STATIC_LIBS ON)
find_package(Protobuf REQUIRED GLOBAL)

file(GLOB schemas CONFIGURE_DEPENDS *.proto)
add_library(tripod_proto STATIC)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM name)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated/proto)
  file(MAKE_DIRECTORY ${generated})
  add_custom_command(
    OUTPUT ${generated}/${name}.pb.cc ${generated}/${name}.pb.h
    COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated} ${schema}
    DEPENDS ${schema}
    VERBATIM)
  target_sources(tripod_proto PRIVATE ${generated}/${name}.pb.cc)
endforeach()
target_compile_options(tripod_proto PRIVATE -w)
target_include_directories(tripod_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(tripod_proto PUBLIC protobuf::libprotobuf Threads::Threads)
