// An ELF, PE or Mach-O file, through its Bundle and its listing; or an app, whose libraries are
// tied to its Java code.
#include "binary/support.h"
#include "extract/session.h"
#include "fuzz/fuzzer.h"

namespace tripod {

void fuzz(const Buffer& input) {
  static const auto support = binary::make_support();
  if (as_text(input.bytes()).starts_with("PK"))
    return require_sendable(extract::Session(input, {}, support.get()).extract());
  const auto sample = support->open(input);
  if (!sample) return;
  require_sendable(sample->bundle());
  for (const auto kind :
       {pb::Query::binaries, pb::Query::code, pb::Query::strings, pb::Query::callers}) {
    pb::Query query;
    query.set_kind(kind);
    query.set_subject(kind == pb::Query::callers ? "socket" : "");
    if (const auto answer = sample->answer(query)) require_sendable(*answer);
  }
}

}  // namespace tripod
