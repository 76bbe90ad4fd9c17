tripod_library(catalogue SOURCES built_in.cc USES base)
file(GLOB themes CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/configs/android/catalogue/*.yaml)
tripod_embed_yaml(tripod_catalogue capabilities PROTO catalogue.proto MESSAGE Catalogue
                  FILES ${themes})
tripod_embed_yaml(tripod_catalogue native_capabilities PROTO catalogue.proto MESSAGE Catalogue
                  FILES ${CMAKE_SOURCE_DIR}/configs/native/catalogue.yaml)
