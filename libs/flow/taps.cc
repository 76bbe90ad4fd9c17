#include "flow/taps.h"

#include <algorithm>
#include <set>

#include "program/platform.h"

namespace tripod::flow {
namespace {

using dex::Op;

constexpr std::size_t kMostPlaces = 32;

// Follows one value forwards, through returns, arguments and fields.
class TapSearch {
 public:
  explicit TapSearch(Constants& constants)
      : constants_(constants), hierarchy_(constants.hierarchy()), program_(hierarchy_.program()) {}

  bool run(const Place& maker) && { return is_only_tapped(maker) && is_tapped_; }

 private:
  bool is_only_tapped(const Place& value) {
    if (!seen_.emplace(value.method, value.index).second) return true;
    return seen_.size() <= kMostPlaces &&
           std::ranges::all_of(value.values->uses(value.index), [&](Operand use) {
             return cannot_send(value.at(use.instruction), use.slot);
           });
  }

  bool are_only_tapped(std::span<const program::Site> sites) {
    return std::ranges::all_of(sites, [&](program::Site site) {
      if (site.op() == Op::kFieldPut || site.op() == Op::kStaticPut) return true;
      const auto value = place_of(constants_.bodies(), site);
      return value && is_only_tapped(*value);
    });
  }

  bool cannot_send(const Place& user, std::uint32_t slot) {
    const Op op = user.instruction().op;
    if (op == Op::kIf || op == Op::kIfZero) return true;
    if (op == Op::kReturn) return are_only_tapped(hierarchy_.callers(user.method));
    if (op == Op::kFieldPut || op == Op::kStaticPut) {
      const FieldId field = hierarchy_.resolve(user.values->dex().fields[user.instruction().index]);
      return std::ranges::all_of(hierarchy_.aliases(field), [&](FieldId name) {
        return are_only_tapped(program_.sites(name));
      });
    }
    if (!user.is_call()) return false;
    const MethodId callee = hierarchy_.resolve(user.called());
    if (!callee || constants_.ownership().is_library(callee)) {
      const program::Method& called = program_.method(user.called());
      const std::string_view owner = program_.descriptor(called.owner);
      if (owner == "Lkotlin/jvm/internal/Intrinsics;") return true;
      if (std::ranges::count(program::framework().tap_registrars(), program_.text(called.name)) >
              0 ||
          owner.find("/Notification$Action") != std::string_view::npos ||
          owner.find("/NotificationCompat$Action") != std::string_view::npos) {
        is_tapped_ = true;
        return true;
      }
    }
    const Values* values = callee ? constants_.bodies().of(callee) : nullptr;
    return values != nullptr && slot < values->parameter_count() &&
           is_only_tapped({callee, values, values->parameter(slot)});
  }

  Constants& constants_;
  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  std::set<std::pair<MethodId, Value>> seen_;
  bool is_tapped_ = false;
};

}  // namespace

bool waits_for_tap(Constants& constants, const Place& maker) {
  return TapSearch(constants).run(maker);
}

}  // namespace tripod::flow
