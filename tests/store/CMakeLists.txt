tripod_test(store SOURCES store_test.cc USES store)
