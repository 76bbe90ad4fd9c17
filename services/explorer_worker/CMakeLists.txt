tripod_program(tripod-explorer-worker SOURCES main.cc USES agents bus)
