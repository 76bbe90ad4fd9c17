tripod_library(store SOURCES directory.cc samples.cc USES base)
