pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)

tripod_library(rules
  SOURCES catalogue.cc citation.cc facts.cc leads.cc lint.cc matcher.cc patterns.cc rule_set.cc
          yaml_files.cc yara.cc
  USES base catalogue
  LINKS PkgConfig::RE2)

file(GLOB_RECURSE rules CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/configs/rules/*.yaml)
tripod_embed_yaml(tripod_rules built_in_rules PROTO rule.proto MESSAGE Rules EACH rules
                  FILES ${rules})
