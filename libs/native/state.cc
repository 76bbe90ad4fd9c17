#include "native/state.h"

#include <algorithm>
#include <tuple>

namespace tripod::native {
namespace {

using Kind = Value::Kind;

constexpr std::size_t kMaxCells = 256;
// Where one variable ends and the next begins is not known, so a pointer is taken to lead to this
// many bytes of the stack or of globals: a header before a payload, or a short list of arguments.
constexpr std::int64_t kVariableBytes = 16;
constexpr std::int64_t kObjectBytes = 4096;

auto key(const State::Cell& cell) {
  return std::tuple(cell.kind, cell.id, cell.offset, cell.size == 0);
}

auto key(const Value& place, std::int64_t further, bool is_buffer) {
  return std::tuple(place.kind, place.id, static_cast<std::int64_t>(place.number + further),
                    is_buffer);
}

constexpr auto kKey = [](const State::Cell& cell) { return key(cell); };

bool is_object(const Value& place) {
  return place.kind == Kind::kParameter || place.kind == Kind::kResult;
}

}  // namespace

Value join(const Value& one, const Value& other) {
  const Origins origins = one.origins | other.origins;
  // A null pointer or an error code on one path says nothing against the other.
  const auto is_failure = [](const Value& value) {
    return value.kind == Kind::kConstant && static_cast<std::uint32_t>(value.number + 1) <= 1;
  };
  if (one.kind != other.kind || one.id != other.id) {
    Value kept = is_failure(one) ? other : is_failure(other) ? one : Value();
    kept.origins = origins;
    return kept;
  }
  Value both = one;
  both.origins = origins;
  both.is_exact = one.is_exact && other.is_exact && one.number == other.number;
  if (one.number == other.number) return both;
  return one.is_place() ? both : Value::from(origins);
}

std::span<const State::Cell> State::near(const Value& place, std::int64_t low,
                                         std::int64_t high) const {
  if (!place.is_place()) return {};
  const auto first = std::ranges::lower_bound(cells_, key(place, low, false), {}, kKey);
  return {first, std::ranges::lower_bound(first, cells_.end(), key(place, high, false), {}, kKey)};
}

const Value* State::stored_at(const Value& place) const {
  const auto found = near(place, 0, 1);
  return place.is_exact && !found.empty() && found[0].size != 0 ? &found[0].value : nullptr;
}

Origins State::contents(const Value& pointer, int depth) const {
  Origins origins = pointer.origins;
  if (depth == 0) return origins;
  const bool whole = is_object(pointer);
  for (const Cell& cell : near(pointer, whole ? -kObjectBytes : 1 - kVariableBytes,
                               whole ? kObjectBytes : kVariableBytes)) {
    if (cell.size == 0 || cell.offset >= static_cast<std::int64_t>(pointer.number))
      origins |= contents(cell.value, depth - 1);
  }
  return origins;
}

Origins State::overlapping(const Value& place, std::size_t size) const {
  Origins origins = place.origins & ~kSocket;
  const auto start = static_cast<std::int64_t>(place.number);
  const std::int64_t reach = place.is_exact ? static_cast<std::int64_t>(size) : kVariableBytes;
  for (const Cell& cell :
       near(place, is_object(place) ? -kObjectBytes : 1 - kVariableBytes, reach)) {
    if (cell.size == 0 || static_cast<std::uint64_t>(start) - cell.offset < cell.size ||
        cell.offset > start)
      origins |= cell.value.origins;
  }
  return origins;
}

State::Cell* State::make(const Value& place, std::size_t size) {
  if (!place.is_place()) return nullptr;
  const auto wanted = key(place, 0, size == 0);
  const auto found = std::ranges::lower_bound(cells_, wanted, {}, kKey);
  if (found != cells_.end() && key(*found) == wanted) return &*found;
  if (cells_.size() >= kMaxCells) return nullptr;
  return &*cells_.insert(found, {place.kind,
                                 place.id,
                                 static_cast<std::int64_t>(place.number),
                                 static_cast<std::uint8_t>(size),
                                 {}});
}

void State::store(const Value& place, std::size_t size, const Value& value) {
  if (!place.is_exact || size == 0) return fill(place, value.origins);
  Cell* cell = make(place, size);
  if (cell == nullptr) return;
  cell->size = size;
  cell->value = value;
}

void State::fill(const Value& place, Origins origins) {
  if (origins == 0) return;
  // What was stored there before is no longer known to be.
  if (const auto old = near(place, 0, 1); place.is_exact && !old.empty() && old[0].size != 0)
    cells_.erase(cells_.begin() + (old.data() - cells_.data()));
  if (Cell* cell = make(place, 0)) cell->value.origins |= origins;
}

bool State::absorb(const State& other) {
  bool changed = false;
  const auto merge = [&](Value& mine, const Value& theirs) {
    if (mine == theirs) return;
    const Value both = join(mine, theirs);
    changed |= both != mine;
    mine = both;
  };
  for (std::size_t i = 0; i < registers.size(); ++i) merge(registers[i], other.registers[i]);
  auto mine = cells_.begin();
  for (const Cell& theirs : other.cells_) {
    while (mine != cells_.end() && key(*mine) < key(theirs)) ++mine;
    if (mine != cells_.end() && key(*mine) == key(theirs)) {
      merge(mine->value, theirs.value);
    } else if (cells_.size() < kMaxCells) {
      mine = cells_.insert(mine, theirs);
      changed |= theirs.value.origins != 0;
    }
  }
  return changed;
}

}  // namespace tripod::native
