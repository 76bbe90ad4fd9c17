tripod_program(tripod-summarizer SOURCES main.cc USES agents bus)
