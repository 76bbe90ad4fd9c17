tripod_program(tripod-candidate-ranker SOURCES main.cc USES verdict bus)
