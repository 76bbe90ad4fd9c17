tripod_test(base SOURCES reader_test.cc settings_test.cc text_helpers_test.cc yaml_test.cc)
