tripod_program(tripod-summarizer SOURCES main.cc USES agents bus)
tripod_link_bus_statically(tripod-summarizer re2)
