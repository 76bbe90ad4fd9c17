tripod_library(binary
  SOURCES app_libraries.cc describe.cc facts.cc flows.cc indicators.cc jni.cc knowledge.cc listing.cc
          loaded_binary.cc queries.cc support.cc
  USES native extract)
tripod_embed_yaml(tripod_binary native_models PROTO native.proto MESSAGE NativeModels
                  FILES ${CMAKE_SOURCE_DIR}/configs/native/models.yaml)
