tripod_test(coordinator SOURCES spool_test.cc LINKS coordinator_spool)
