tripod_test(jobs SOURCES ledger_test.cc machine_test.cc USES jobs)
