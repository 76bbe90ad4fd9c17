tripod_test(llm SOURCES client_test.cc prompt_test.cc USES llm)
