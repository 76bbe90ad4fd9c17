pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
find_package(ZLIB REQUIRED GLOBAL)

tripod_library(archive
  SOURCES directory.cc inflate.cc zip.cc
  USES base
  LINKS PkgConfig::libdeflate ZLIB::ZLIB)
