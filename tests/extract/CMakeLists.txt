tripod_test(extract SOURCES indicators_test.cc USES extract)
