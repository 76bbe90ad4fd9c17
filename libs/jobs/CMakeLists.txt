tripod_library(jobs SOURCES allowances.cc budget.cc backlog.cc comparison.cc job_rows.cc ledger.cc machine.cc outage.cc queue.cc tasks.cc transcripts.cc versions.cc USES base llm store verdict)
