# Only libcurl's headers: http.cc loads the library when it is first needed.
find_package(CURL 7.85 REQUIRED)
find_package(nlohmann_json REQUIRED GLOBAL)

tripod_library(llm
  SOURCES
    budget.cc
    client.cc
    embeddings.cc
    fence.cc
    http.cc
    hub.cc
    hub_fetch.cc
    local_server.cc
    model.cc
    protocol.cc
    recorder.cc
    schema.cc
    served.cc
    transport.cc
    usage.cc
  USES base
  LINKS nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(tripod_llm SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
