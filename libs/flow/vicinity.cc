#include "flow/vicinity.h"

namespace tripod::flow {
namespace {

using program::MethodId;
using program::Site;

constexpr int kCallersOfGoals = 5;
constexpr int kCallersOfFieldUsers = 2;
// What is used from more places than this is plumbing, and leads everywhere.
constexpr std::size_t kMostSites = 24;

class Vicinity {
 public:
  explicit Vicinity(const program::CallGraph& graph)
      : graph_(graph),
        hierarchy_(graph.hierarchy()),
        program_(hierarchy_.program()),
        inside_(program_.method_count()) {}

  std::vector<bool> find(std::span<const MethodId> goals) && {
    for (const MethodId goal : goals) add(goal);
    add_callers(0, kCallersOfGoals);
    for (const std::vector<MethodId> callers = found_; const MethodId caller : callers) {
      graph_.each_edge(caller, [&](const program::CallEdge& edge) {
        if (edge.kind == program::CallEdge::Kind::kCall) add(edge.to);
      });
    }
    const std::size_t readers = found_.size();
    for (std::size_t i = 0; i < readers; ++i) add_field_users(found_[i]);
    add_callers(readers, kCallersOfFieldUsers);
    return std::move(inside_);
  }

 private:
  void add(MethodId method) {
    if (inside_[method.value] || !graph_.is_rooted(method)) return;
    inside_[method.value] = true;
    found_.push_back(method);
  }

  void add_callers(std::size_t first, int levels) {
    for (; levels > 0; --levels) {
      for (const std::size_t end = found_.size(); first < end; ++first) {
        const MethodId method = found_[first];
        std::vector<Site> sites = hierarchy_.callers(method);
        if (sites.size() > kMostSites) sites.clear();
        for (const Site site : program_.sites(program_.method(method).owner)) {
          if (graph_.is_handed_over(method) && site.op() == dex::Op::kNewInstance)
            sites.push_back(site);
        }
        for (const Site site : sites) add(site.method);
      }
    }
  }

  void add_field_users(MethodId reader) {
    for (const program::Use use : program_.uses(reader)) {
      if (use.op() != dex::Op::kFieldGet && use.op() != dex::Op::kStaticGet) continue;
      const auto sites = program_.sites(hierarchy_.resolve(program::FieldId{use.target}));
      // A container in a field is filled by those who read the field.
      for (const Site site : sites.size() > kMostSites ? sites.first(0) : sites) add(site.method);
    }
  }

  const program::CallGraph& graph_;
  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  std::vector<bool> inside_;
  std::vector<MethodId> found_;
};

}  // namespace

std::vector<bool> find_vicinity(const program::CallGraph& graph, std::span<const MethodId> goals) {
  return Vicinity(graph).find(goals);
}

}  // namespace tripod::flow
