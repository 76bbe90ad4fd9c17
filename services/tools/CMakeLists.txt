find_package(CLI11 REQUIRED)

add_library(tools_metrics STATIC metrics.cc)
target_include_directories(tools_metrics PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(tools_metrics PUBLIC tripod_base)

tripod_program(tripod-tools
  SOURCES eval.cc eval_text.cc knowledge.cc labels.cc main.cc rules.cc sample_set.cc trial.cc
  USES knowledge llm verdict
  LINKS client_core extractor_launcher tools_metrics CLI11::CLI11)
# Parsing a few options gains nothing from the optimiser, which is slow on CLI11.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)
