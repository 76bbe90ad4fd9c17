// Propagation through fields.
#include <algorithm>

#include "base/lower_case.h"
#include "flow/lookups.h"
#include "flow/propagation.h"

namespace tripod::flow {
namespace {

using dex::Op;
using Kind = Node::Kind;
using StepKind = PathStep::Kind;

constexpr int kLookBack = 64;
constexpr int kStepsPerLookup = 8;

bool is_write(Op op) { return op == Op::kFieldPut || op == Op::kStaticPut; }

// A statement is as good a key as the name of its table.
std::string table_or_self(const std::string& key) {
  const std::string lower = lower_case(key);
  const std::string_view mark = lower.starts_with("select ")   ? " from "
                                : lower.starts_with("insert ") ? " into "
                                                               : "";
  const std::size_t at = mark.empty() ? std::string::npos : lower.find(mark);
  if (at == std::string::npos) return key;
  const std::size_t start = std::min(key.find_first_not_of(" `\"", at + mark.size()), key.size());
  return key.substr(start, key.find_first_of(" `\"(;,", start) - start);
}

// A file is known by the last part of its path, since the rest is spelled in many ways.
std::string short_key(const Constant& constant) {
  if (constant.kind == Constant::Kind::kUnknown) return std::string(kUnknownPart);
  const bool is_path =
      constant.kind == Constant::Kind::kText && constant.value.find(':') == std::string::npos;
  const std::string key = table_or_self(constant.value);
  return is_path ? key.substr(key.rfind('/') + 1) : key;
}

}  // namespace

std::vector<PathStep> Propagation::keys_at(const Place& user, std::uint32_t slot) {
  const auto [entry, is_new] = keys_.try_emplace({user.method, user.index, slot});
  if (is_new) entry->second = keys_among(constants_.of(user, slot));
  return entry->second;
}

std::vector<PathStep> Propagation::keys_among(std::span<const Constant> constants) {
  std::vector<PathStep> keys;
  for (const Constant& constant : constants) {
    const std::string key = short_key(constant);
    if (key == kUnknownPart) return {PathStep()};
    keys.push_back({StepKind::kKey, paths_.key(key)});
  }
  return keys;
}

FieldId Propagation::field_at(const Place& access) const {
  return hierarchy_.resolve(access.values->dex().fields[access.instruction().index]);
}

PathStep Propagation::step_of(FieldId field) {
  const program::Field& named = program_.field(field);
  if (!hierarchy_.is_platform(named.owner)) return {StepKind::kField, field.value};
  return {StepKind::kProperty, paths_.key(program_.text(named.name))};
}

// Whether to keep one cell for the field, whichever object it is in. That loses nothing if the
// class is made in one place only, and is the only safe course if the platform calls its objects
// back. General-purpose holders are followed object by object, or one use would taint all the
// others.
// A plain object keeps its own copy too, for a serialiser that takes it whole.
Propagation::Keeping Propagation::keeping_of(FieldId field) {
  const auto [entry, is_new] = keeping_.try_emplace(field, Keeping::kInObject);
  const program::Field& named = program_.field(field);
  if (!is_new || hierarchy_.is_platform(named.owner)) return entry->second;
  const bool is_container = std::ranges::any_of(
      containers_, [&](TypeId type) { return hierarchy_.is_a(named.owner, type); });
  const bool is_generic = program_.descriptor(named.type).ends_with("Ljava/lang/Object;");
  const bool is_library = ownership_.is_library(named.owner);
  if (is_generic && (is_container || is_library)) return entry->second;
  const TypeId object = hierarchy_.find("Ljava/lang/Object;");
  std::size_t allocations = 0;
  bool called_back = false;
  for (const TypeId heir : hierarchy_.subtypes(named.owner)) {
    ++steps_;
    allocations += std::ranges::count(program_.sites(heir), Op::kNewInstance, &program::Site::op);
    called_back |= std::ranges::any_of(inputs_.graph.handed_over(heir), [&](MethodId method) {
      return !object || !hierarchy_.platform_declares(object, program_.method(method).name);
    });
  }
  if (called_back && !is_container && !is_library) return entry->second = Keeping::kInCell;
  if (allocations <= 1 && !is_generic)
    entry->second = allocations == 0 ? Keeping::kInCell : Keeping::kInBoth;
  return entry->second;
}

// Tasks of several classes may keep their data in one field of their base. What a constructor puts
// there goes with the new object, so that it reaches that class's callbacks alone.
bool Propagation::is_inherited_cell(FieldId field) {
  const TypeId owner = program_.field(field).owner;
  return is_own(owner) && hierarchy_.subtypes(owner).size() > 2 &&
         keeping_of(field) == Keeping::kInCell;
}

// The write whose value a read must see, if it stands just before with no call between that could
// change the field.
std::optional<std::uint32_t> Propagation::earlier_write(const Place& read) const {
  const Op op = read.instruction().op;
  if (op != Op::kFieldGet && op != Op::kStaticGet) return std::nullopt;
  const program::ControlFlow& flow = read.values->flow();
  std::uint32_t at = read.index;
  for (int looked = 0; looked < kLookBack; ++looked) {
    const std::uint32_t block = flow.block_of(at);
    if (at > flow.blocks()[block].first) {
      --at;
    } else if (const auto edges = flow.edges_to(block);
               block != 0 && edges.size() == 1 &&
               edges[0].kind != program::Edge::Kind::kException) {
      at = flow.blocks()[edges[0].from].end - 1;
    } else {
      break;
    }
    const Place earlier = read.at(at);
    if (is_write(earlier.instruction().op) && field_at(earlier) == field_at(read)) {
      const auto bases = read.values->origins({read.index, 0});
      if (op == Op::kStaticGet ||
          (bases.size() == 1 && std::ranges::equal(bases, read.values->origins({at, 1}))))
        return at;
      break;
    }
    if (!earlier.is_call()) continue;
    const program::Method& called = program_.method(earlier.called());
    const std::string_view owner = program_.descriptor(called.owner);
    // Waiting for another thread is as good as a call to it.
    if (hierarchy_.resolve(earlier.called()) || owner.starts_with("Ljava/util/concurrent/") ||
        owner == "Ljava/lang/Thread;" || owner == "Ljava/lang/Object;" ||
        owner == "Ljava/lang/Runnable;" || owner.starts_with("Ljava/lang/reflect/")) {
      break;
    }
  }
  return std::nullopt;
}

void Propagation::put(const From& from, const Place& write, Path path) {
  const FieldId field = field_at(write);
  if (paths_.is_test(path)) {
    if (is_own(program_.field(field).owner))
      add(from, {Kind::kField, kNoNode, {}, field.value, path});
    return;
  }
  const auto instructions = write.values->flow().instructions();
  for (std::uint32_t at = write.index + 1;
       at < std::min<std::size_t>(instructions.size(), write.index + kLookBack); ++at) {
    const Place read = write.at(at);
    const bool reads =
        instructions[at].op == Op::kFieldGet || instructions[at].op == Op::kStaticGet;
    if (reads && field_at(read) == field && earlier_write(read) == write.index)
      holds(from, read, path);
  }
  if (write.instruction().op == Op::kStaticPut) {
    add(from, {Kind::kField, kNoNode, {}, field.value, path});
  } else {
    put_inside(from, write, 1, path, write.index, false);
  }
}

// The field that `access` names, of the object in `slot`, now has the data at `path`. If `deep`,
// that is because the object in the field was changed, not replaced.
void Propagation::put_inside(const From& from, const Place& access, std::uint32_t slot, Path path,
                             std::uint32_t since, bool deep) {
  const FieldId field = field_at(access);
  const Values& values = *access.values;
  const auto stays_here = [&](Value base) {
    if (values.is_parameter(base) || values.instruction(base).op != Op::kNewInstance) return false;
    return std::ranges::all_of(values.uses(base), [&](Operand use) {
      const Op op = values.instruction(use.instruction).op;
      return op == Op::kFieldGet || (op == Op::kFieldPut && use.slot == 1) ||
             (op == Op::kInvokeDirect && use.slot == 0);
    });
  };
  const auto bases = values.origins({access.index, slot});
  const bool sets_up_heir = program_.text(program_.method(access.method).name) == "<init>" &&
                            bases.size() == 1 && bases[0] == values.parameter(0) &&
                            is_inherited_cell(field);
  const bool is_local = !deep && (sets_up_heir || std::ranges::all_of(bases, stays_here));
  const auto inside = paths_.prepend(step_of(field), path);
  const Keeping keeping = is_local ? Keeping::kInObject : keeping_of(field);
  if (keeping != Keeping::kInObject)
    add(from, {Kind::kField, kNoNode, {}, field.value, path, deep ? 0 : kAlways});
  if (keeping == Keeping::kInCell || (keeping == Keeping::kInBoth && !paths_.is_shown(path)))
    return;
  if (inside) {
    written(from, access, slot, *inside, since);
  } else if (!ownership_.is_library(program_.field(field).owner)) {
    escape(from, path);
  }
}

// The object at `path` has holders that we cannot find, so its field becomes a cell.
void Propagation::escape(const From& from, Path path) {
  while (path != kWhole && !paths_.starts_with(path, StepKind::kField)) path = paths_.rest(path);
  if (path == kWhole) return;
  const FieldId field{paths_.first(path).id};
  const program::Field& named = program_.field(field);
  if (ownership_.is_library(named.owner) ||
      program_.descriptor(named.type).ends_with("Ljava/lang/Object;")) {
    return escape(from, paths_.rest(path));
  }
  add(from, {Kind::kField, kNoNode, {}, field.value, paths_.rest(path), 0});
}

void Propagation::spread_field(const From& from, const Node& cell) {
  const bool deep = cell.since == 0 && cell.path != kWhole;
  for (const FieldId name : hierarchy_.aliases({cell.subject})) {
    for (const program::Site site : program_.sites(name)) {
      ++steps_;
      if (!is_followed(site.method) || (is_write(site.op()) && !deep)) continue;
      const auto access = place_of(constants_.bodies(), site);
      if (!access) continue;
      const From at = from.by(hop_at(*access));
      if (is_write(site.op())) {
        written(at, *access, 0, cell.path, kAlways);
      } else if (deep || !earlier_write(*access)) {
        holds(at, *access, cell.path);
      }
    }
  }
  // Only a field whose name code spells out is worth seeking among the calls to Field.get.
  const FieldId field{cell.subject};
  if (!is_own(program_.field(field).owner) || program_.sites(program_.field(field).name).empty())
    return;
  for (const MethodId getter : constants_.apis().methods("Ljava/lang/reflect/Field;->get*(L")) {
    for (const program::Site site : program_.sites(getter)) {
      if (!is_followed(site.method) || ownership_.is_library(site.method)) continue;
      steps_ += kStepsPerLookup;
      const auto call = place_of(constants_.bodies(), site);
      if (call && std::ranges::count(reflected_fields(constants_, *call), field) > 0)
        holds(from.by(hop_at(*call)), *call, cell.path);
    }
  }
}

}  // namespace tripod::flow
