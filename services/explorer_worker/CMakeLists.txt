tripod_program(tripod-explorer-worker SOURCES main.cc USES agents bus)
tripod_link_bus_statically(tripod-explorer-worker re2)
