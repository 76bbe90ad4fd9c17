tripod_library(verdict
  SOURCES allowance.cc carry_over.cc claim_verifier.cc findings.cc judge.cc own_package.cc
          policy.cc ranker.cc report.cc summary.cc techniques.cc threads.cc verifier.cc
          consensus.cc tool_check.cc
  USES base knowledge rules)
tripod_embed_yaml(tripod_verdict built_in_policy PROTO policy.proto MESSAGE Policy
                  FILES ${CMAKE_SOURCE_DIR}/configs/policy.yaml)
