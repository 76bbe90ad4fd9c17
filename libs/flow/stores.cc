// Propagation through what outlives a call: preferences, files, tables and intents.
#include <algorithm>
#include <ranges>

#include "base/split.h"
#include "flow/intents.h"
#include "flow/propagation.h"

namespace tripod::flow {
namespace {

using Kind = Node::Kind;

// Where there are more places than this that an unknown key or address might mean, it means none.
constexpr std::size_t kMostGuesses = 6;
// How many helpers may stand between a store and the code that chooses the key, and how many
// callers each may have.
constexpr std::size_t kWrapperDepth = 3;
constexpr std::size_t kMostCallers = 64;
constexpr std::int64_t kStepsPerKey = 8;
constexpr std::int64_t kMostStepsToFindReaders = 2000;

bool is_settled(std::span<const PathStep> keys) {
  return keys.size() == 1 && keys[0] != PathStep();
}

// Whether the operand may be made from a parameter, by the calls on it in its own method.
bool comes_from_caller(const Place& user, std::uint32_t slot, int& budget) {
  return std::ranges::any_of(user.values->origins({user.index, slot}), [&](Value value) {
    const Place made = user.at(value);
    if (made.is_parameter()) return true;
    if (--budget < 0) return false;
    const auto feeds = [&](const Place& call, std::uint32_t first) {
      return call.is_call() &&
             std::ranges::any_of(
                 std::views::iota(std::min(first, call.operand_count()), call.operand_count()),
                 [&](std::uint32_t given) { return comes_from_caller(call, given, budget); });
    };
    const auto fills_it = [&](Operand use) {
      return use.slot == 0 && use.instruction < user.index && feeds(user.at(use.instruction), 1);
    };
    return feeds(made, 0) || std::ranges::any_of(user.values->uses(value), fills_it);
  });
}

// Whether the caller of the last of `calls` could settle a key that the first uses.
bool may_depend_on_caller(std::span<const Place> calls, std::uint32_t slot) {
  if (calls.size() > kWrapperDepth) return false;
  int budget = 32;
  if (calls.size() == 1) return comes_from_caller(calls[0], slot, budget);
  return std::ranges::any_of(
      std::views::iota(0U, calls.back().operand_count()),
      [&](std::uint32_t given) { return comes_from_caller(calls.back(), given, budget); });
}

}  // namespace

std::uint32_t Propagation::store_number(std::string_view name) {
  const std::uint32_t number = std::ranges::find(stores_, name) - stores_.begin();
  if (number == stores_.size()) stores_.push_back(name);
  return number;
}

// What the key may be, if the calls were made one inside the next.
std::vector<Constant> Propagation::names_in(KeyedCall& keyed) {
  steps_ += kStepsPerKey;
  for (std::size_t i = 0; i < keyed.calls.size(); ++i)
    keyed.calls[i].caller = i + 1 < keyed.calls.size() ? &keyed.calls[i + 1] : nullptr;
  return constants_.of(keyed.calls[0], keyed.slot);
}

void Propagation::put_in_store(const From& from, const Place& call, std::uint32_t store,
                               std::optional<std::uint32_t> key_slot, Path path) {
  if (key_slot) return put_by_key(from, {{call}, store, *key_slot}, path);
  const MethodId library = ownership_.is_library(call.method) ? call.method : MethodId();
  add(from, {Kind::kStore, kNoNode, library, store, path, PathStep::kAnyKey});
}

void Propagation::put_by_key(const From& from, KeyedCall keyed, Path path) {
  const std::vector<Constant> names = names_in(keyed);
  const std::vector<PathStep> keys = keys_among(names);
  const MethodId method = keyed.calls.back().method;
  if (!is_settled(keys) && from.context != kNoNode && !summaries_[from.context].callers.empty() &&
      may_depend_on_caller(keyed.calls, keyed.slot)) {
    keyed_calls_.push_back(std::move(keyed));
    add(from, {Kind::kExit, from.context, method, kStored, path,
               static_cast<std::uint32_t>(keyed_calls_.size() - 1)});
    return;
  }
  const MethodId library = ownership_.is_library(method) ? method : MethodId();
  for (const PathStep key : keys)
    add(from, {Kind::kStore, kNoNode, library, keyed.store, path, key.id});
  if (stores_[keyed.store] != "file") return;
  // Whoever lists the folder finds the file, whatever its name.
  for (const Constant& file : names) {
    const std::vector<std::string_view> parts = split(file.value, '/');
    if (parts.size() < 2 || parts.end()[-2] == kUnknownPart) continue;
    add(from,
        {Kind::kStore, kNoNode, {}, store_number("folder"), path, paths_.key(parts.end()[-2])});
  }
}

void Propagation::put_for_caller(const From& from, const Place& caller, const Node& exit) {
  KeyedCall keyed = keyed_calls_[exit.since];
  if (!dispatch_.reflected(caller).empty()) return put_by_key(from.unbound(), keyed, exit.path);
  keyed.calls.push_back(caller);
  put_by_key(from, std::move(keyed), exit.path);
}

// Where the data goes on from in the method of the last of the calls, if they can find it. A helper
// that reads whichever key it is given returns the data only to those who ask for this one.
std::optional<Propagation::From> Propagation::find_readers(const From& from, KeyedCall& keyed,
                                                           const Finds& finds) {
  const std::vector<PathStep> keys =
      keyed.calls.size() == 1 ? keys_at(keyed.calls[0], keyed.slot) : keys_among(names_in(keyed));
  const bool is_found = std::ranges::any_of(keys, finds);
  const MethodId method = keyed.calls.back().method;
  const bool asks_callers =
      !is_settled(keys) && steps_ < kMostStepsToFindReaders &&
      (is_found || keys == std::vector{PathStep()}) && !inputs_.graph.is_handed_over(method) &&
      may_depend_on_caller(keyed.calls, keyed.slot) && !dispatch_.callers(method).empty() &&
      dispatch_.callers(method).size() <= kMostCallers;
  if (!asks_callers) return is_found ? std::optional(from) : std::nullopt;
  const Node way_in{Kind::kEntry, from.node, method, kLoaded + loads_++};
  std::optional<From> inside;
  for (const Place& call : dispatch_.callers(method)) {
    keyed.calls.push_back(call);
    if (const auto outside = find_readers(from, keyed, finds)) {
      const From at = outside->by(hop_at(call));
      const NodeId entry = add(at, way_in);
      summaries_[entry].callers.push_back({at, call, call.index, true});
      inside = {entry, entry, {}};
    }
    keyed.calls.pop_back();
  }
  return inside;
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
  const Finds finds = [&](PathStep key) {
    return may_guess ? key.meets(stored) : key == stored && key != PathStep();
  };
  for (const auto& [call, move] : reads) {
    const auto slot = key_slot_of(call, move->from);
    KeyedCall keyed{{call}, cell.subject, slot.value_or(0)};
    if (const auto reader = slot ? find_readers(from, keyed, finds) : from)
      carry(reader->by(hop_at(call)), call, *move, cell.path);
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
  const bool may_choose = !delivery.components.empty() && !ownership_.is_library(call.method);
  const std::vector<Tag> tags =
      may_choose ? tags_of_intent(constants_, call, slot) : std::vector<Tag>();
  for (const TypeId component : delivery.components)
    deliver(from, component, "Landroid/content/Intent;", path, tags);
}

// Gives the data to each parameter of `type` in the component's callbacks, and to its getIntent().
void Propagation::deliver(const From& from, TypeId component, std::string_view type, Path path,
                          std::vector<Tag> tags) {
  const TypeId wanted = hierarchy_.find(type);
  for (const MethodId callback : inputs_.graph.handed_over(component)) {
    if (ownership_.is_library(callback) ||
        program_.text(program_.method(callback).name) == "onActivityResult" ||
        program_.text(program_.method(callback).name).starts_with("start")) {
      continue;
    }
    for (std::uint32_t slot = 1;
         const TypeId parameter : program_.parameters(program_.method(callback).proto)) {
      for (Tag& tag : tags) tag.slot = slot;
      if (parameter == wanted) hand_to(from, callback, slot, path, tags);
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
