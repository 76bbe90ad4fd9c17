tripod_test(verdict SOURCES report_test.cc verifier_test.cc USES verdict)
