# Linked statically, since one more shared library would slow every extractor's start.
find_library(LZ4_ARCHIVE liblz4.a REQUIRED)
tripod_library(scripts
  SOURCES assembly.cc assembly_store.cc cli_metadata.cc dart_kernel.cc dart_snapshot.cc hermes.cc
          hermes_file.cc il2cpp.cc lexer.cc lua_bytecode.cc open.cc script.cc source.cc
  USES apk program
  LINKS ${LZ4_ARCHIVE})
tripod_embed(tripod_scripts hermes_opcodes ${CMAKE_SOURCE_DIR}/configs/frameworks/hermes.tsv)
