tripod_test(agents SOURCES agents_test.cc text_test.cc USES agents)
