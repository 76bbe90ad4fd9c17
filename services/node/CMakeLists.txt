tripod_program(tripod-node
  SOURCES depot.cc main.cc shift.cc uploads.cc
  USES jobs
  LINKS coordinator_host)
