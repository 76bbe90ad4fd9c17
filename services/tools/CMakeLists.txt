add_library(tools_metrics STATIC metrics.cc)
target_include_directories(tools_metrics PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(tools_metrics PUBLIC tripod_base)

tripod_program(tripod-tools
  SOURCES
    commands.cc
    eval.cc
    eval_text.cc
    knowledge.cc
    labels.cc
    main.cc
    rules.cc
    sample_set.cc
    trial.cc
  USES knowledge llm verdict
  LINKS client_commands tools_metrics)
