// The part of Trace that sees into arrays, collections and maps. Any element may be the one taken.
#include <algorithm>

#include "flow/origins.h"

namespace tripod::flow {
namespace {

using dex::Op;

constexpr int kMaxViews = 8;
constexpr std::size_t kMaxFieldUses = 64;

// The name of a call into java.util, or nothing.
std::string_view collection_call(const program::Program& program, const Place& place) {
  if (!place.is_call() || place.operand_count() == 0) return {};
  const program::Method& called = program.method(place.called());
  return program.descriptor(called.owner).starts_with("Ljava/util/") ? program.text(called.name)
                                                                     : "";
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

// Whether the result holds the elements of the first operand.
bool is_view(std::string_view name) {
  return starts_with_any(name, {"unmodifiable", "synchronized"}) ||
         is_one_of(name, {"iterator", "listIterator", "elements", "values", "entrySet", "keySet",
                          "asList", "toArray", "subList"});
}

bool takes_by_place(std::string_view name) {
  return is_one_of(name, {"get", "poll", "take", "pop", "peek"});
}

}  // namespace

// A search for what was put into a container. Copies share their results.
struct Trace::Elements {
  struct Found {
    std::vector<std::pair<Place, std::uint32_t>> operands;
    bool is_whole = true;
  };
  Found& found;
  bool wants_keys = false;
  int views = 0;
};

bool Trace::takes_element(const Place& call) const {
  const std::string_view name = collection_call(program_, call);
  return takes_by_place(name) ||
         is_one_of(name, {"next", "nextElement", "getKey", "getValue", "getFirst", "getLast",
                          "removeFirst", "removeLast", "pollFirst", "pollLast"});
}

bool Trace::follow_element(const Place& place, std::vector<Place>& out) {
  const std::string_view name = collection_call(program_, place);
  // What code walks through is mostly filled in many places, of which some go unseen.
  Elements::Found found{.is_whole = name.empty() || takes_by_place(name)};
  if (name == "getKey" || name == "getValue") {
    for (const Value value : place.values->origins({place.index, 0})) {
      const Place entry = place.at(value);
      if (collection_call(program_, entry) == "next")
        find_elements(entry, 0, {found, name == "getKey"});
    }
  } else {
    find_elements(place, 0, {found});
  }
  for (const auto& [user, slot] : found.operands) {
    if (steps_ < 0) return false;
    follow_operand(user, slot, out);
  }
  return found.is_whole && !found.operands.empty();
}

void Trace::find_elements(const Place& user, std::uint32_t slot, Elements elements) {
  auto& [operands, is_whole] = elements.found;
  if (elements.views++ > 0) is_whole = false;
  if (elements.views > kMaxViews || steps_ < 0) return;
  for (const Place& container : origins(user, slot)) {
    const std::size_t before = operands.size();
    const std::string_view name = collection_call(program_, container);
    if (is_view(name)) {
      find_elements(container, 0,
                    {elements.found, elements.wants_keys || name == "keySet", elements.views});
    } else if (is_one_of(name, {"singleton", "singletonList", "of"}) ||
               (!container.is_parameter() && container.instruction().op == Op::kFilledNewArray)) {
      for (std::uint32_t given = 0; given < container.operand_count(); ++given)
        operands.emplace_back(container, given);
    }
    if (!container.is_parameter()) add_fillings(container, elements);
    if (operands.size() == before) is_whole = false;
  }
}

// What the method that holds `container` puts into it.
void Trace::add_fillings(const Place& container, Elements elements) {
  auto& operands = elements.found.operands;
  for (const Operand use : container.values->uses(container.index)) {
    const Place user = container.at(use.instruction);
    const Op op = user.instruction().op;
    if (op == Op::kArrayPut && use.slot == 1) operands.emplace_back(user, 0);
    if (use.slot != 0) continue;
    if ((op == Op::kFieldPut || op == Op::kStaticPut) &&
        container.instruction().op == Op::kNewInstance)
      add_fillings_of_field(user, elements);
    const std::string_view name = collection_call(program_, user);
    if (name.empty() || user.operand_count() == 1) continue;
    const std::uint32_t last = user.operand_count() - 1;
    if (is_one_of(name, {"addAll", "putAll", "<init>"})) {
      const auto types = program_.parameters(program_.method(user.called()).proto);
      // Otherwise it is a capacity.
      if (!types.empty() && program_.descriptor(types.back()).size() > 1)
        find_elements(user, last, elements);
    } else if (starts_with_any(name, {"add", "put", "offer", "push"})) {
      operands.emplace_back(user, elements.wants_keys ? 1 : last);
    }
  }
}

// What other code puts into the container that `write` keeps in a field.
void Trace::add_fillings_of_field(const Place& write, Elements elements) {
  const auto sites = program_.sites(write.values->dex().fields[write.instruction().index]);
  if (sites.size() > kMaxFieldUses) return;
  const std::size_t before = elements.found.operands.size();
  MethodId last = write.method;
  for (const program::Site site : sites) {
    if (site.op() != Op::kFieldGet && site.op() != Op::kStaticGet) continue;
    if (std::exchange(last, site.method) != site.method) {
      if (reach_ <= 0) break;
      --reach_;
    }
    if (!step()) break;
    if (const auto read = place_of(bodies_, site)) add_fillings(*read, elements);
  }
  if (elements.found.operands.size() > before) elements.found.is_whole = false;
}

}  // namespace tripod::flow
