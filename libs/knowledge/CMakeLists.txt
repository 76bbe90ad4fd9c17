find_library(FAISS_LIBRARY faiss REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)

# Only a program that calls into retriever.cc keeps its links to OpenBLAS and OpenMP.
tripod_library(knowledge
  SOURCES benchmark.cc enterprise.cc playbooks.cc retriever.cc stix.cc techniques.cc terms.cc
  USES base
  LINKS ${FAISS_LIBRARY} PkgConfig::OpenBLAS PkgConfig::RE2 gomp)
tripod_embed_yaml(tripod_knowledge techniques PROTO knowledge.proto MESSAGE TechniqueCatalogue
  FILES ${CMAKE_SOURCE_DIR}/configs/techniques.yaml)
tripod_embed_yaml(tripod_knowledge enterprise_techniques PROTO knowledge.proto
  MESSAGE TechniqueCatalogue FILES ${CMAKE_SOURCE_DIR}/configs/native/techniques.yaml)
foreach(name accessibility droppers messages remote_control surveillance
             capacitor cocos cordova dotnet flutter react_native unity)
  tripod_embed(tripod_knowledge ${name}_playbook ${CMAKE_SOURCE_DIR}/configs/playbooks/${name}.md)
endforeach()
