tripod_library(jobs SOURCES allowances.cc comparison.cc ledger.cc machine.cc tasks.cc versions.cc USES base store verdict)
