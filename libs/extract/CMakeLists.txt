pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
tripod_library(extract
  SOURCES bundle.cc catalogue.cc citations.cc flow_facts.cc loaded_app.cc
          method_facts.cc queries.cc session.cc subjects.cc
  USES apk flow listing
  LINKS PkgConfig::re2)
file(GLOB catalogue CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/configs/android/catalogue/*.yaml)
tripod_embed_yaml(tripod_extract catalogue PROTO catalogue.proto MESSAGE Catalogue FILES ${catalogue})
