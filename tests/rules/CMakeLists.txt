tripod_test(rules SOURCES catalogue_test.cc engine_test.cc USES rules)
if(TARGET tripod_extract)
  tripod_test(rule_apps SOURCES apps_test.cc USES verdict extract)
endif()
