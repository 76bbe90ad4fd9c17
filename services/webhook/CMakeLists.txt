# Apart from the program, since tripodd checks the secrets when it starts.
add_library(webhook_signer STATIC signer.cc)
target_include_directories(webhook_signer PUBLIC ${CMAKE_SOURCE_DIR}/services)
target_link_libraries(webhook_signer PUBLIC tripod_base)

tripod_program(tripod-webhook SOURCES main.cc USES llm
               LINKS client_core coordinator_log webhook_signer)
