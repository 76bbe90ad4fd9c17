add_library(tools_metrics STATIC metrics.cc)
target_include_directories(tools_metrics PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(tools_metrics PUBLIC tripod_base)

tripod_program(tripod-tools
  SOURCES
    commands.cc
    completion.cc
    differences.cc
    doctor.cc
    eval.cc
    eval_text.cc
    fingerprint_index.cc
    knowledge.cc
    labels.cc
    main.cc
    manual.cc
    mcp/code_tools.cc
    mcp/command.cc
    mcp/decode.cc
    mcp/protocol.cc
    mcp/record_tools.cc
    mcp/reference_tools.cc
    mcp/tool.cc
    model.cc
    playbooks.cc
    rules.cc
    sample_set.cc
    save_finding.cc
    similar.cc
    syntax.cc
    trial.cc
  USES agents flow knowledge llm records verdict
  LINKS client_commands tools_metrics web_server z)
tripod_embed(tripod-tools commented_settings ${CMAKE_SOURCE_DIR}/configs/tripod.yaml)
tripod_embed(tripod-tools bash_completion ${CMAKE_SOURCE_DIR}/deploy/completion/tripod.bash)
tripod_embed(tripod-tools fish_completion ${CMAKE_SOURCE_DIR}/deploy/completion/tripod.fish)
tripod_embed(tripod-tools zsh_completion ${CMAKE_SOURCE_DIR}/deploy/completion/_tripod)
