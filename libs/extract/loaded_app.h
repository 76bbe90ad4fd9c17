// One app and the analyses of it, each made when first needed.
#pragma once

#include <memory>

#include "apk/package.h"
#include "extract/native.h"
#include "flow/reflection.h"
#include "program/triggers.h"
#include "proto/catalogue.pb.h"
#include "proto/query.pb.h"

namespace tripod::extract {

struct Frameworks;

class LoadedApp {
 public:
  // `catalogue` must outlive it, and is called only if an analysis needs it.
  LoadedApp(std::unique_ptr<apk::Package> package, std::function<const pb::Catalogue&()> catalogue,
            NativeSupport* native = nullptr)
      : package_(std::move(package)), catalogue_(std::move(catalogue)), native_(native) {}

  apk::Package& package() { return *package_; }
  Notes& notes() { return package_->notes(); }
  const pb::Catalogue& catalogue() const { return catalogue_(); }

  const std::vector<pb::FileEntry>& files();
  // Empty, with `code_error` set, if the code is past the stated limit.
  const program::Program& program();
  const std::string& code_error() const { return code_error_; }
  const program::Hierarchy& hierarchy();
  const program::ApiIndex& apis();
  const program::Ownership& ownership();
  const apk::LayoutFacts& layouts();
  const flow::DecodedStrings& decoded();
  flow::Constants& constants();
  const flow::Reflection& reflection();
  const Frameworks& frameworks();
  const program::CallGraph& call_graph();
  const program::Triggers& triggers();
  const std::vector<pb::Flow>& leaks();
  // Null without a NativeSupport.
  NativeLibraries* libraries();

  // False only for library code that nothing reaches, whose strings are not worth searching.
  bool may_matter(program::MethodId method) {
    return call_graph().is_reachable(method) || !ownership().is_library(method);
  }

  pb::CodeStats stats();
  // Safe on several threads once decoded() has been called.
  pb::MethodCode list(program::MethodId method);

 private:
  std::unique_ptr<apk::Package> package_;
  std::function<const pb::Catalogue&()> catalogue_;
  NativeSupport* native_;
  std::unique_ptr<NativeLibraries> libraries_;
  std::string code_error_;
  std::optional<std::vector<pb::FileEntry>> files_;
  std::shared_ptr<Frameworks> frameworks_;
  std::optional<program::Program> program_;
  std::optional<program::Hierarchy> hierarchy_;
  std::optional<program::ApiIndex> apis_;
  std::optional<program::Ownership> ownership_;
  std::optional<apk::LayoutFacts> layouts_;
  std::optional<flow::DecodedStrings> decoded_;
  std::optional<flow::Constants> constants_;
  std::optional<flow::Reflection> reflection_;
  std::optional<program::EntryPoints> entry_points_;
  std::optional<program::CallGraph> call_graph_;
  std::optional<program::Triggers> triggers_;
  std::optional<std::vector<pb::Flow>> leaks_;
};

}  // namespace tripod::extract
