// One loaded sample: builds its Bundle and answers Queries on it.
#pragma once

#include <memory>

#include "base/buffer.h"
#include "proto/catalogue.pb.h"
#include "proto/query.pb.h"
#include "proto/task.pb.h"

namespace tripod::extract {

class NativeSupport;

// Parses hostile bytes, so it belongs in a confined process; it opens no file and makes no system
// call but for memory and threads. Each analysis is done when first needed, and kept.
class Session {
 public:
  // Capabilities in `additions` replace the built-in ones of the same id, or add to them.
  // Without `native`, which must outlive it, native code goes unread.
  explicit Session(Buffer sample, pb::Catalogue additions = {}, NativeSupport* native = nullptr);
  ~Session();

  bool is_feed() const;
  // Whether the sample, or the app at `origin` in it, is or holds an ELF, PE or Mach-O file that a
  // NativeSupport would read.
  bool has_native_code(const std::string& origin = {});

  // At most once, and before any Query, whose work would count against the Bundle's budgets.
  // `sample.sha256` of the outermost Bundle is left for the caller, which already knows it.
  pb::Extraction extract();

  pb::Answer answer(const pb::Query& query);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tripod::extract
