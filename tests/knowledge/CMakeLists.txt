find_package(nlohmann_json REQUIRED)
tripod_test(knowledge SOURCES knowledge_test.cc USES knowledge LINKS nlohmann_json::nlohmann_json)
