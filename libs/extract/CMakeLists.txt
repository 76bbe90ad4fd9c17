pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Linked statically, since loading three more shared libraries would slow every extractor's start.
find_library(PSL_ARCHIVE libpsl.a REQUIRED)
find_library(IDN2_ARCHIVE libidn2.a REQUIRED)
find_library(UNISTRING_ARCHIVE libunistring.a REQUIRED)
tripod_library(extract
  SOURCES addressed_text.cc
          bundle.cc catalogue.cc citations.cc flow_facts.cc indicator_facts.cc loaded_app.cc
          fingerprint.cc method_facts.cc other_hashes.cc pattern_set.cc queries.cc
          session.cc subjects.cc indicators.cc indicators/hosts.cc indicators/mentions.cc
          indicators/usage.cc indicators/wallets.cc
          frameworks/borrowed_names.cc frameworks/bridge_names.cc frameworks/bridges.cc
          frameworks/cordova_config.cc frameworks/describe.cc frameworks/detect.cc
          frameworks/facts.cc frameworks/indicators.cc frameworks/pages.cc frameworks/queries.cc
          frameworks/references.cc
  USES apk catalogue flow listing scripts
  LINKS PkgConfig::re2 ${PSL_ARCHIVE} ${IDN2_ARCHIVE} ${UNISTRING_ARCHIVE})
tripod_embed_yaml(tripod_extract framework_profiles PROTO app_frameworks.proto
  MESSAGE FrameworkProfiles
  FILES ${CMAKE_SOURCE_DIR}/configs/frameworks/profiles.yaml
        ${CMAKE_SOURCE_DIR}/configs/frameworks/packers.yaml)
