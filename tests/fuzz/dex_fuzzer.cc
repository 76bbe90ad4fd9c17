// A DEX file, through every analysis and the code view.
#include "extract/session.h"
#include "fuzz/fuzzer.h"

namespace tripod {

void fuzz(const Buffer& input) {
  if (!as_text(input.bytes()).starts_with("dex\n")) return;
  extract::Session session(input);
  require_sendable(session.extract());
  for (const auto kind :
       {pb::Query::code, pb::Query::strings, pb::Query::callers, pb::Query::class_info}) {
    pb::Query query;
    query.set_kind(kind);
    query.set_subject(kind == pb::Query::callers ? "run" : "Main");
    require_sendable(session.answer(query));
  }
}

}  // namespace tripod
