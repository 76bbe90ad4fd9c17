tripod_test(flow SOURCES codecs_test.cc decoded_strings_test.cc USES flow)
