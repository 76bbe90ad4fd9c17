pkg_check_modules(audit_libraries REQUIRED IMPORTED_TARGET libpsl md4c re2)
tripod_library(audit
  SOURCES auditor.cc citations.cc claims.cc code_checks.cc encoding.cc finder.cc named_checks.cc
          own_json.cc statements.cc
  USES agents base catalogue knowledge rules verdict
  LINKS PkgConfig::audit_libraries)
