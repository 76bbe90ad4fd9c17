tripod_library(flow
  SOURCES
    calls.cc constant_calls.cc constant_sets.cc constants.cc decoded_strings.cc dispatch.cc
    elements.cc flows.cc gates.cc guards.cc intents.cc
    lookups.cc memory.cc modelled.cc models.cc origins.cc propagation.cc reflection.cc selection.cc
    sources.cc stores.cc tags.cc taps.cc vicinity.cc
    interpreter/arithmetic.cc interpreter/array_models.cc interpreter/builder_models.cc
    interpreter/call.cc interpreter/candidates.cc interpreter/ciphers.cc interpreter/codecs.cc
    interpreter/constancy.cc interpreter/crypto_models.cc interpreter/fields.cc interpreter/heap.cc
    interpreter/library.cc interpreter/machine.cc interpreter/members.cc
    interpreter/number_models.cc interpreter/runtime_models.cc interpreter/string_models.cc
    interpreter/survey.cc
  USES program)
file(GLOB models CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/configs/android/flows/*.yaml)
tripod_embed_yaml(tripod_flow flow_models PROTO flow_models.proto MESSAGE FlowModels FILES ${models})
