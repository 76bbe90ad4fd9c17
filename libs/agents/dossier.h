// An Explorer's first message.
#pragma once

#include <string>

#include "agents/context.h"
#include "agents/excerpts.h"
#include "knowledge/retriever.h"

namespace tripod::agents {

// The lead's techniques, flows, calls, routes and code; the techniques join the thread's
// `retrieved`. It holds no hash, signer, file name, label or score, so the same code in another app
// gives the same text. For a question: the manifest, the findings and the nearest sensitive calls.
Result<std::string> write_dossier(const Context& context, const knowledge::Retriever& retriever,
                                  pb::ExploreTask& task);

// What techniques are retrieved by.
std::string search_words(const pb::MethodFacts& facts);
std::string search_words(const pb::Lead& lead);

Excerpts code_of(const pb::Lead& lead);

struct Nearness {
  const pb::MethodFacts* method;
  const pb::Bundle* part;
  std::size_t shared_words;
};
// The app's sensitive methods: first those that share the most words with the question.
std::vector<Nearness> closest_to(std::string_view question, const pb::Bundle& bundle);

}  // namespace tripod::agents
