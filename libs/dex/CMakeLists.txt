pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
tripod_library(dex
  SOURCES code.cc contents.cc dex_file.cc encoded.cc instruction.cc integrity.cc opcodes.cc
  USES base
  LINKS PkgConfig::deflate)
