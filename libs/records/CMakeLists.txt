tripod_library(records
  SOURCES backup.cc batches.cc clusters.cc digest.cc export.cc export_file.cc fingerprints.cc
          merge.cc notes.cc packers.cc prune.cc retention.cc search.cc search_plan.cc tallies.cc
  USES base jobs store verdict)
tripod_embed_yaml(tripod_records packers PROTO packers.proto MESSAGE Packers
                  FILES ${CMAKE_SOURCE_DIR}/configs/packers.yaml)
