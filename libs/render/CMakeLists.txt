tripod_library(render SOURCES answer.cc json.cc page.cc terminal.cc words.cc USES base)
