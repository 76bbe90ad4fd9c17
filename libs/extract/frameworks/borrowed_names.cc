#include "extract/frameworks/borrowed_names.h"

#include <algorithm>
#include <set>

#include "extract/indicators/words.h"
#include "extract/loaded_app.h"

namespace tripod::extract {
namespace {

using program::MethodId;

constexpr std::uint32_t kLeastWeight = 6;
constexpr std::size_t kMaxMethods = 400;

// Follows only the methods that code names, since the call graph is yet to be made.
class Walker {
 public:
  explicit Walker(LoadedApp& app) : program_(app.program()) {
    for (const pb::Capability& capability : app.catalogue().capabilities()) {
      if (capability.weight() < kLeastWeight || !is_possible(capability, app.package().app()))
        continue;
      uris_.insert(uris_.end(), capability.uris().begin(), capability.uris().end());
      for (const std::string& name : capability.methods()) {
        for (const MethodId api : app.apis().methods(name)) add(program_.sites(api));
      }
      for (const std::string& name : capability.fields()) {
        for (const program::FieldId field : app.apis().fields(name)) add(program_.sites(field));
      }
    }
  }

  bool leads_to_weight(std::vector<MethodId> methods) const {
    std::set<MethodId> seen(methods.begin(), methods.end());
    for (std::size_t i = 0; i < methods.size(); ++i) {
      if (weighty_.contains(methods[i])) return true;
      for (const program::Use use : program_.uses(methods[i])) {
        if (use.op() == dex::Op::kConstString && is_uri(program_.text({use.target}))) return true;
        const MethodId called =
            use.table() == dex::Table::kMethod ? MethodId{use.target} : MethodId();
        if (called && program_.definition(called) != nullptr && methods.size() < kMaxMethods &&
            seen.insert(called).second)
          methods.push_back(called);
      }
    }
    return false;
  }

 private:
  void add(std::span<const program::Site> sites) {
    for (const program::Site site : sites) weighty_.insert(site.method);
  }

  bool is_uri(std::string_view text) const {
    return std::ranges::any_of(uris_, [&](std::string_view uri) { return text.starts_with(uri); });
  }

  const program::Program& program_;
  std::set<MethodId> weighty_;
  std::vector<std::string_view> uris_;
};

}  // namespace

bool is_possible(const pb::Capability& capability, const pb::App& app) {
  const auto is_allowed = [&](const std::string& permission) {
    return !contains(permission, ".BIND_") ||
           std::ranges::count(app.components(), permission, &pb::Component::permission) > 0;
  };
  return capability.permissions().empty() ||
         std::ranges::any_of(capability.permissions(), is_allowed);
}

void unmask_borrowed_names(LoadedApp& app, std::span<Bridge> bridges) {
  if (std::ranges::none_of(bridges, &Bridge::library)) return;
  const Walker walker(app);
  for (Bridge& bridge : bridges)
    bridge.library = bridge.library && !walker.leads_to_weight(bridge.entries);
}

}  // namespace tripod::extract
