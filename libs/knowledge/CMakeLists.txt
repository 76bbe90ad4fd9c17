tripod_library(knowledge SOURCES techniques.cc USES base)
tripod_embed_yaml(tripod_knowledge techniques PROTO knowledge.proto MESSAGE TechniqueCatalogue
  FILES ${CMAKE_SOURCE_DIR}/configs/techniques.yaml)
