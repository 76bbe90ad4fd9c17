// An ELF, PE or Mach-O file, through its Bundle and its listing.
#include "binary/support.h"
#include "fuzz/fuzzer.h"

namespace tripod {

void fuzz(const Buffer& input) {
  static const auto support = binary::make_support();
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
