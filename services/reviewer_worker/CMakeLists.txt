tripod_program(tripod-reviewer-worker SOURCES main.cc USES agents bus)
