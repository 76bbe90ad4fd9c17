tripod_program(tripod-candidate-ranker SOURCES main.cc USES verdict bus)
tripod_link_bus_statically(tripod-candidate-ranker re2)
