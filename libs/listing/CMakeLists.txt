tripod_library(listing
  SOURCES listing.cc
  USES program)
