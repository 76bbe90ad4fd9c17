pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

tripod_program(tripod-web
  SOURCES
    guard.cc
    main.cc
    monitoring.cc
    pages.cc
    routes.cc
    server.cc
  LINKS client_core coordinator_log PkgConfig::HTTPLIB PkgConfig::RE2)
