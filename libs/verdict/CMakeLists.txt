tripod_library(verdict
  SOURCES claim_verifier.cc ranker.cc report.cc summary.cc techniques.cc verifier.cc
  USES base knowledge rules)
