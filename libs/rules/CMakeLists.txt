pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)

tripod_library(rules
  SOURCES catalogue.cc citation.cc facts.cc followed_flows.cc leads.cc lint.cc matcher.cc
          patterns.cc rule_set.cc yaml_files.cc yara.cc
  USES base catalogue
  LINKS PkgConfig::RE2)

file(GLOB_RECURSE rules CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/configs/rules/*.yaml)
tripod_embed_yaml(tripod_rules built_in_rules PROTO rule.proto MESSAGE Rules EACH rules
                  FILES ${rules})
tripod_embed_yaml(tripod_rules followed_in_apps PROTO flow_models.proto MESSAGE FlowModels
                  FILES ${CMAKE_SOURCE_DIR}/configs/android/flows/1-interests.yaml)
tripod_embed_yaml(tripod_rules followed_in_binaries PROTO native.proto MESSAGE NativeModels
                  FILES ${CMAKE_SOURCE_DIR}/configs/native/models.yaml)
