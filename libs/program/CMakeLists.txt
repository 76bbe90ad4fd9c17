tripod_library(program
  SOURCES api_index.cc authorship.cc call_graph.cc control_flow.cc entry_points.cc handovers.cc
          hierarchy.cc linker.cc ownership.cc platform.cc program.cc routes.cc triggers.cc values.cc
  USES dex)
set(android ${CMAKE_SOURCE_DIR}/configs/android)
tripod_embed(tripod_program platform_hierarchy ${android}/hierarchy.tsv)
tripod_embed_yaml(tripod_program framework
  PROTO framework.proto MESSAGE Framework FILES ${android}/framework.yaml)
