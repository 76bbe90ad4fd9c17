tripod_test(verdict SOURCES policy_test.cc report_test.cc verifier_test.cc USES verdict)
