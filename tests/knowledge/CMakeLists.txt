tripod_test(knowledge SOURCES knowledge_test.cc USES knowledge)
