# tripod_take_archives(TARGET library...)
#
# Takes each lib`library`.a into the program, which saves it milliseconds of loading and relocating
# at every start. mold prefers whichever comes first on the command line, so the shared libraries
# that Tripod's own libraries name end up unused, and are dropped.
function(tripod_take_archives target)
  if(TRIPOD_SANITIZE OR TRIPOD_FUZZ)
    return()
  endif()
  foreach(library IN LISTS ARGN)
    find_library(${library}_archive lib${library}.a REQUIRED)
    target_link_options(${target} PRIVATE ${${library}_archive})
  endforeach()
endfunction()

# tripod_link_statically(TARGET library...)
#
# The same, with fmt and the C++ runtime too. The program must load no other C++ library, which
# would bring a second runtime.
add_library(static_fmt OBJECT ${CMAKE_SOURCE_DIR}/libs/base/static_fmt.cc)

function(tripod_link_statically target)
  tripod_take_archives(${target} ${ARGN})
  if(NOT TRIPOD_SANITIZE AND NOT TRIPOD_FUZZ)
    target_link_libraries(${target} PRIVATE static_fmt)
    # Named early too, or another archive's need of std::string would be met by whichever of our
    # objects instantiates it, and bring in all that this uses.
    target_link_options(${target} PRIVATE -l:libstdc++.a -static-libstdc++ -static-libgcc)
  endif()
endfunction()

# tripod_link_bus_statically(TARGET library...)
#
# The same for a program that talks to tripodd over its local sockets. tripodd and tripod-node face
# the network, so they keep the system's ZeroMQ and libsodium, with their security updates.
add_library(without_gssapi OBJECT ${CMAKE_SOURCE_DIR}/libs/bus/without_gssapi.cc)

function(tripod_link_bus_statically target)
  tripod_link_statically(${target} zmq sodium pgm norm protokit bsd md crypto yaml-cpp ${ARGN})
  if(NOT TRIPOD_SANITIZE AND NOT TRIPOD_FUZZ)
    target_link_libraries(${target} PRIVATE without_gssapi)
  endif()
endfunction()
