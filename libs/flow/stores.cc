// Propagation through what outlives a call: preferences, files, tables and intents.
#include <algorithm>

#include "base/split.h"
#include "flow/intents.h"
#include "flow/propagation.h"

namespace tripod::flow {
namespace {

using Kind = Node::Kind;

// Where there are more places than this that an unknown key or address might mean, it means none.
constexpr std::size_t kMostGuesses = 6;
constexpr int kWrapperDepth = 3;

// The parameter that a helper passes on as a key, so that each of its callers can have its own.
std::optional<std::uint32_t> passed_key(const Place& call, std::uint32_t slot) {
  const auto origins = call.values->origins({call.index, slot});
  if (origins.size() != 1 || !call.values->is_parameter(origins[0])) return std::nullopt;
  return call.values->slot_of_parameter(origins[0]);
}

}  // namespace

std::uint32_t Propagation::store_number(std::string_view name) {
  const std::uint32_t number = std::ranges::find(stores_, name) - stores_.begin();
  if (number == stores_.size()) stores_.push_back(name);
  return number;
}

void Propagation::put_in_store(const From& from, const Place& call, std::uint32_t store,
                               std::optional<std::uint32_t> key_slot, Path path) {
  const auto passed =
      key_slot && from.context != kNoNode ? passed_key(call, *key_slot) : std::nullopt;
  if (passed) {
    add(from, {Kind::kExit, from.context, call.method, kStored, path, (store * kSlots) + *passed});
    return;
  }
  for (const PathStep key : key_slot ? keys_at(call, *key_slot) : std::vector{PathStep()}) {
    const MethodId library = ownership_.is_library(call.method) ? call.method : MethodId();
    add(from, {Kind::kStore, kNoNode, library, store, path, key.id});
  }
  if (!key_slot || stores_[store] != "file") return;
  // Whoever lists the folder finds the file, whatever its name.
  for (const Constant& file : constants_.of(call, *key_slot)) {
    const std::vector<std::string_view> parts = split(file.value, '/');
    if (parts.size() < 2 || parts.end()[-2] == kUnknownPart) continue;
    add(from,
        {Kind::kStore, kNoNode, {}, store_number("folder"), path, paths_.key(parts.end()[-2])});
  }
}

void Propagation::spread_store(const From& from, const Node& cell) {
  const std::string_view store = stores_[cell.subject];
  std::vector<std::pair<Place, const Move*>> reads;
  for (const MethodId reader : models_.readers(store)) {
    for (const program::Site site : program_.sites(reader)) {
      ++steps_;
      // A library reads only what its own package stored.
      const bool may_read = !ownership_.is_library(site.method) ||
                            (cell.method && package_of(cell.method) == package_of(site.method));
      if (!is_followed(site.method) || !may_read) continue;
      const auto call = place_of(constants_.bodies(), site);
      for (const Move& move : models_.of(reader)->moves) {
        if (call && move.from.kind == End::Kind::kStore && move.from.name == store)
          reads.emplace_back(*call, &move);
      }
    }
  }
  // An app touches too many files for an unknown name to mean any of them.
  const bool may_guess = store != "file" && store != "folder" && reads.size() <= kMostGuesses;
  const PathStep stored{PathStep::Kind::kKey, cell.since};
  const auto finds = [&](const Place& call, std::uint32_t slot) {
    return std::ranges::any_of(keys_at(call, slot), [&](PathStep key) {
      return may_guess ? key.meets(stored) : key == stored && key != PathStep();
    });
  };
  // A helper that reads whichever key it is given returns the data only to those who ask for this
  // one.
  const std::function<bool(const Place&, std::uint32_t, int)> through_helper =
      [&](const Place& call, std::uint32_t slot, int depth) {
        const auto passed = depth < kWrapperDepth ? passed_key(call, slot) : std::nullopt;
        const auto returns_it = [&](Operand use) {
          return call.values->instruction(use.instruction).op == dex::Op::kReturn;
        };
        if (!passed || std::ranges::none_of(call.values->uses(call.index), returns_it))
          return false;
        for (const Place& caller : dispatch_.callers(call.method)) {
          ++steps_;
          if (!through_helper(caller, *passed, depth + 1) && finds(caller, *passed))
            holds(from.by(hop_at(caller)), caller, cell.path);
        }
        return true;
      };
  for (const auto& [call, move] : reads) {
    const auto slot = key_slot_of(call, move->from);
    if (slot && move->how == Move::How::kSame && through_helper(call, *slot, 0)) continue;
    if (!slot || finds(call, *slot)) carry(from.by(hop_at(call)), call, *move, cell.path);
  }
}

void Propagation::send_intent(const From& from, const Place& call, std::uint32_t slot,
                              const End& end, Path path) {
  pb::Entry::Kind kind = pb::Entry::no_kind;
  pb::Entry::Kind_Parse(std::string(end.name), &kind);
  const Delivery delivery = find_delivery(inputs_, call, slot, kind);
  for (const std::string_view capability : delivery.sinks) sink(from, call, capability);
  // An extra with a known name finds its own reader.
  const bool is_named =
      paths_.starts_with(path, PathStep::Kind::kKey) && paths_.first(path) != PathStep();
  if (delivery.guessed && !is_named && delivery.components.size() > kMostGuesses) return;
  for (const TypeId component : delivery.components)
    deliver(from, component, "Landroid/content/Intent;", path);
}

// Gives the data to each parameter of `type` in the component's callbacks, and to its getIntent().
void Propagation::deliver(const From& from, TypeId component, std::string_view type, Path path) {
  const TypeId wanted = hierarchy_.find(type);
  for (const MethodId callback : inputs_.graph.handed_over(component)) {
    if (ownership_.is_library(callback) ||
        program_.text(program_.method(callback).name) == "onActivityResult" ||
        program_.text(program_.method(callback).name).starts_with("start")) {
      continue;
    }
    for (std::uint32_t slot = 1;
         const TypeId parameter : program_.parameters(program_.method(callback).proto)) {
      if (parameter == wanted) hand_to(from, callback, slot, path);
      ++slot;
    }
  }
  for (const MethodId getter : hierarchy_.methods_named(program_.find_string("getIntent"))) {
    if (program_.return_type(program_.method(getter).proto) != wanted ||
        !hierarchy_.is_a(component, program_.method(getter).owner))
      continue;
    for (const program::Site site : program_.sites(getter)) {
      ++steps_;
      if (!is_followed(site.method) || ownership_.is_library(site.method)) continue;
      const auto call = place_of(constants_.bodies(), site);
      if (!call) continue;
      Trace trace = constants_.trace_from(site.method);
      const auto classes = constants_.classes(trace, *call, 0);
      if (!classes || std::ranges::count(*classes, component) > 0)
        holds(from.unbound(), *call, path);
    }
  }
}

}  // namespace tripod::flow
