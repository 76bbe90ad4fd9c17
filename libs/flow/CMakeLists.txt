tripod_library(flow
  SOURCES
    decoded_strings.cc
    interpreter/arithmetic.cc interpreter/array_models.cc interpreter/builder_models.cc
    interpreter/call.cc interpreter/candidates.cc interpreter/ciphers.cc interpreter/codecs.cc
    interpreter/constancy.cc interpreter/crypto_models.cc interpreter/fields.cc interpreter/heap.cc
    interpreter/library.cc interpreter/machine.cc interpreter/members.cc
    interpreter/number_models.cc interpreter/runtime_models.cc interpreter/string_models.cc
    interpreter/survey.cc
  USES program)
