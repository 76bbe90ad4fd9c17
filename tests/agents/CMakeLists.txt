tripod_test(agents SOURCES agents_test.cc USES agents)
