pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

# Without the HTTP library, so that tripodd can open the ports itself.
add_library(web_access STATIC listener.cc token.cc)
target_include_directories(web_access PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(web_access PUBLIC tripod_base)

add_library(web_server STATIC guard.cc server.cc)
target_link_libraries(web_server PUBLIC web_access PRIVATE PkgConfig::HTTPLIB)

tripod_program(tripod-web
  SOURCES
    main.cc
    monitoring.cc
    pages.cc
    routes.cc
  LINKS client_core coordinator_log tools_relatives web_server PkgConfig::RE2)
