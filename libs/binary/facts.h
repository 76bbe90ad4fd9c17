// The uses, flows and indicators of one image, as a Bundle holds them.
#pragma once

#include "base/notes.h"
#include "binary/listing.h"

namespace tripod::binary {

using RouteList = google::protobuf::RepeatedPtrField<pb::Route>;

// How control gets to an image's functions. Roots that are added earlier are preferred.
class Routes {
 public:
  explicit Routes(LoadedBinary& binary)
      : binary_(binary), reach_(binary.graph(), binary.code().size()) {}

  // Each root, with the ways to it from outside the image.
  void add(std::map<FunctionId, std::vector<pb::Route>> roots);
  // Roots that are entries themselves.
  void add(pb::Entry::Kind kind, std::span<const FunctionId> roots);
  // The entry point, the initializers, and then the exports.
  void add_own_entries();

  std::uint32_t entry_count() const { return kinds_.size() + outside_.size(); }
  std::uint32_t reached_count() const { return reach_.count(); }

  // A function that no root reaches may still be called through a table that holds its address.
  void find(FunctionId function, RouteList& routes);

 private:
  LoadedBinary& binary_;
  native::Reach reach_;
  std::map<FunctionId, std::vector<pb::Route>> outside_;
  std::unordered_map<FunctionId, pb::Entry::Kind> kinds_;
  bool has_tables_ = false;
};

// `is_library` marks all of it as a bundled library's.
void add_facts(LoadedBinary& binary, Routes& routes, bool is_library, pb::Bundle& bundle,
               Notes& notes);

// These two are parts of that.
std::vector<pb::Flow> find_flows(LoadedBinary& binary, Citations& citations, Routes& routes,
                                 Notes& notes);
std::vector<pb::Indicator> find_indicators(LoadedBinary& binary, Citations& citations,
                                           std::span<const FunctionId> networking);

// Ends `flow` with `path`, whose last point is the sink.
void add_path(Citations& citations, std::span<const Point> path, pb::Flow& flow);

}  // namespace tripod::binary
