# Linked statically: loading LLVM's shared library would cost each start tens of milliseconds.
find_path(LLVM_HEADERS llvm/Object/ELF.h PATHS /usr/lib/llvm-19/include NO_DEFAULT_PATH REQUIRED)
foreach(part Object IRReader AsmParser BitReader Core Remarks BitstreamReader MCParser MC
             DebugInfoCodeView TextAPI BinaryFormat TargetParser Support Demangle)
  find_library(LLVM_${part} libLLVM${part}.a PATHS /usr/lib/llvm-19/lib NO_DEFAULT_PATH REQUIRED)
  list(APPEND llvm ${LLVM_${part}})
endforeach()
find_library(CAPSTONE_ARCHIVE libcapstone.a REQUIRED)

tripod_library(native
  SOURCES call_graph.cc code_map.cc decoder.cc elf.cc image.cc lift_arm.cc lift_arm64.cc lift_x86.cc
          load.cc macho.cc packing.cc pe.cc scan_arm.cc scan_x86.cc state.cc strings.cc tracer.cc
          walk.cc walk_calls.cc
  USES base
  LINKS ${llvm} ${CAPSTONE_ARCHIVE} z zstd)
target_include_directories(tripod_native SYSTEM PRIVATE ${LLVM_HEADERS})
