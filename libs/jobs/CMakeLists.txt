tripod_library(jobs SOURCES ledger.cc machine.cc tasks.cc versions.cc USES base store verdict)
