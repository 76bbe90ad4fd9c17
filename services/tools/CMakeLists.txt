add_library(tools_metrics STATIC metrics.cc)
target_include_directories(tools_metrics PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(tools_metrics PUBLIC tripod_base)

# Shared with tripod-web.
add_library(tools_relatives STATIC differences.cc fingerprint_index.cc relatives.cc)
target_link_libraries(tools_relatives PUBLIC client_core PRIVATE tripod_knowledge tripod_verdict)

tripod_program(tripod-tools
  SOURCES
    audit.cc
    commands.cc
    completion.cc
    doctor.cc
    eval.cc
    eval_text.cc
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
    sheet.cc
    similar.cc
    syntax.cc
    trial.cc
  USES agents audit flow knowledge llm records verdict
  LINKS client_commands tools_metrics tools_relatives web_server z)
tripod_embed(tripod-tools commented_settings ${CMAKE_SOURCE_DIR}/configs/tripod.yaml)
tripod_embed(tripod-tools bash_completion ${CMAKE_SOURCE_DIR}/deploy/completion/tripod.bash)
tripod_embed(tripod-tools fish_completion ${CMAKE_SOURCE_DIR}/deploy/completion/tripod.fish)
tripod_embed(tripod-tools zsh_completion ${CMAKE_SOURCE_DIR}/deploy/completion/_tripod)
