tripod_library(jobs SOURCES allowances.cc comparison.cc ledger.cc machine.cc tasks.cc transcripts.cc versions.cc USES base llm store verdict)
