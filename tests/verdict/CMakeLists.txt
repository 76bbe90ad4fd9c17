tripod_test(verdict SOURCES allowance_test.cc consensus_test.cc policy_test.cc report_test.cc verifier_test.cc USES verdict)
