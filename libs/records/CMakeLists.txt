tripod_library(records
  SOURCES backup.cc batches.cc clusters.cc digest.cc export.cc export_file.cc fingerprints.cc
          label_counts.cc merge.cc notes.cc prune.cc retention.cc search.cc search_plan.cc tallies.cc
  USES base jobs store verdict)
