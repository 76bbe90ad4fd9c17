tripod_test(analysis SOURCES dex_test.cc flow_test.cc pattern_set_test.cc session_test.cc USES extract)
