tripod_test(scripts SOURCES scripts_test.cc USES scripts)
