# Compiler and linker settings for everything in the project.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror
                    -fstack-protector-strong -ffunction-sections -fdata-sections)
# Loading a shared library costs a process milliseconds, so each program keeps only those it calls.
add_link_options(-fuse-ld=mold LINKER:--as-needed LINKER:--gc-sections LINKER:-z,relro)

if(TRIPOD_SANITIZE OR TRIPOD_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -g1")
  add_compile_definitions(_GLIBCXX_ASSERTIONS TRIPOD_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(TRIPOD_FUZZ)
  # Clang warns of what libstdc++ 12 itself uses in stable_sort.
  add_compile_options(-O1 -fsanitize=fuzzer-no-link -Wno-deprecated-declarations)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let one cache serve every checkout.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
