target_sources(tripod_base PRIVATE local_models.cc settings.cc variables.cc)
tripod_embed_yaml(tripod_base default_settings PROTO settings.proto MESSAGE Settings
                  FILES ${CMAKE_SOURCE_DIR}/configs/tripod.yaml)
