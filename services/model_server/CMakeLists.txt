tripod_program(tripod-model-server SOURCES llama_server.cc main.cc USES bus llm)
