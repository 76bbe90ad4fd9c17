tripod_program(tripod-reviewer-worker SOURCES main.cc USES agents bus)
tripod_link_bus_statically(tripod-reviewer-worker re2)
