find_package(OpenSSL REQUIRED)
pkg_check_modules(YARA REQUIRED IMPORTED_TARGET yara)
find_library(SECCOMP_ARCHIVE libseccomp.a REQUIRED)

function(extractor_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_library(extractor_${name} STATIC ${arg_SOURCES})
  target_include_directories(extractor_${name} PUBLIC ${CMAKE_SOURCE_DIR}/services)
  target_link_libraries(extractor_${name} PUBLIC tripod_base ${arg_LINKS})
endfunction()

extractor_part(channel SOURCES channel.cc)
# Outside the sandbox. The client links the launcher too, for `inspect`.
extractor_part(tools SOURCES outside_tools.cc)
tripod_embed_yaml(extractor_tools built_in_tools PROTO settings.proto MESSAGE ExtractorSettings
                  FILES ${CMAKE_SOURCE_DIR}/configs/tools.yaml)
extractor_part(launcher SOURCES admission.cc bridge.cc child.cc tool_run.cc yara.cc
               LINKS extractor_channel extractor_tools tripod_rules)
extractor_part(broker SOURCES broker.cc pool.cc unpack.cc LINKS extractor_launcher tripod_store_files)
# Inside it.
extractor_part(listing SOURCES tool_listing.cc)
extractor_part(confined SOURCES restrictions.cc sandbox.cc serve.cc
               LINKS extractor_channel ${SECCOMP_ARCHIVE})
extractor_part(answers SOURCES answers.cc LINKS extractor_confined tripod_extract)

tripod_program(tripod-extractor-feed SOURCES feed_main.cc LINKS extractor_confined tripod_feed)
tripod_program(tripod-extractor-yara SOURCES yara_compiler.cc yara_main.cc USES apk
               LINKS extractor_confined PkgConfig::RE2 PkgConfig::YARA)
tripod_program(tripod-extractor-jail SOURCES jail_main.cc tool_sandbox.cc
               LINKS extractor_confined extractor_tools)
tripod_program(tripod-extractor-listing SOURCES listing_main.cc
               LINKS extractor_confined extractor_listing)
tripod_program(tripod-extractor SOURCES main.cc USES bus LINKS extractor_broker)
tripod_link_bus_statically(tripod-extractor re2)
tripod_program(tripod-extractor-child SOURCES child_main.cc LINKS extractor_answers)
tripod_link_statically(tripod-extractor-child crypto deflate re2 z)
tripod_program(tripod-extractor-native SOURCES native_main.cc USES binary LINKS extractor_answers)
tripod_link_statically(tripod-extractor-native crypto deflate re2 z)
