tripod_test(base SOURCES reader_test.cc yaml_test.cc)
