pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
find_package(ZLIB REQUIRED GLOBAL)

tripod_library(archive
  SOURCES directory.cc inflate.cc zip.cc
  USES base
  LINKS PkgConfig::libdeflate ZLIB::ZLIB)

# Apart from the rest, so that only the program that unpacks feeds loads libzip.
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
tripod_library(feed SOURCES feed.cc LINKS tripod_base PkgConfig::LIBZIP)
