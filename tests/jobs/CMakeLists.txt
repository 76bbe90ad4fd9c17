tripod_test(jobs SOURCES allowances_test.cc ledger_test.cc machine_test.cc queue_test.cc USES jobs)
