// Where the reading of native code joins in. Only a program that passes a NativeSupport to its
// Session links the libraries which that takes.
#pragma once

#include <functional>
#include <memory>

#include "base/buffer.h"
#include "flow/flows.h"
#include "proto/catalogue.pb.h"
#include "proto/query.pb.h"

namespace tripod::extract {

class LoadedApp;

// A sample that is itself an ELF, PE or Mach-O file.
class NativeSample {
 public:
  virtual ~NativeSample() = default;

  virtual pb::Bundle bundle() = 0;
  virtual Result<pb::Answer> answer(const pb::Query& query) = 0;
};

// The ELF files in one app. Each is read when first needed.
class NativeLibraries {
 public:
  virtual ~NativeLibraries() = default;

  // As flow::FlowInputs::native_sinks.
  virtual std::vector<std::string_view> sinks(flow::Point call, program::MethodId method,
                                              std::uint32_t slot) = 0;
  // If `flow` ends in one of those, carries it on to its sink in native code.
  virtual void extend(flow::Point call, pb::Flow& flow) = 0;

  // Adds their facts, and notes what remains unread.
  virtual void add_facts(pb::Bundle& bundle) = 0;
  // Answers a Query about native code alone, or adds to what `ask_app` gives.
  virtual Result<pb::Answer> answer(const pb::Query& query,
                                    const std::function<Result<pb::Answer>()>& ask_app) = 0;
};

class NativeSupport {
 public:
  virtual ~NativeSupport() = default;

  // Null if it is no such file.
  virtual std::unique_ptr<NativeSample> open(const Buffer& sample) = 0;
  // `app` must outlive the result.
  virtual std::unique_ptr<NativeLibraries> libraries_of(LoadedApp& app) = 0;
};

}  // namespace tripod::extract
