tripod_test(records SOURCES records_test.cc USES records)
