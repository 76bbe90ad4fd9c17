#include "flow/tags.h"

#include <algorithm>
#include <cstdlib>

namespace tripod::flow {
namespace {

using dex::Op;
using Edge = program::Edge;
using Set = std::vector<Constant>;

constexpr std::size_t kLongestMethod = 600;
constexpr std::uint32_t kEnumMember = 0x4000;  // An access flag.
constexpr int kMostRounds = 8;
constexpr std::size_t kMostValues = 16;

bool is_exact(const Set& values) { return std::ranges::all_of(values, &Constant::is_exact); }

Constant number(std::int64_t value) { return {Constant::Kind::kNumber, std::to_string(value)}; }

bool names_what(const program::Program& program, const Place& access) {
  const program::Field& field =
      program.field(access.values->dex().fields[access.instruction().index]);
  return program.text(field.name) == "what" &&
         program.descriptor(field.owner) == "Landroid/os/Message;";
}

// A number, a string or a member of an enum.
Constant literal_at(Constants& constants, const Place& place) {
  if (place.is_parameter()) return {};
  const dex::Instruction& instruction = place.instruction();
  if (instruction.op == Op::kConst || instruction.op == Op::kConstString)
    return constants.yielded_by(place).front();
  if (instruction.op != Op::kStaticGet) return {};
  const program::Hierarchy& hierarchy = constants.hierarchy();
  const program::Program& program = hierarchy.program();
  const FieldId id = place.values->dex().fields[instruction.index];
  const program::Field& field = program.field(id);
  const program::Class* owner = program.find_class(field.owner);
  const auto is_member = [&](const dex::DefinedField& defined) {
    return defined.index == id.value && (defined.access & kEnumMember) != 0;
  };
  const bool is_enum = field.type == field.owner && owner != nullptr &&
                       std::ranges::any_of(owner->fields, is_member);
  return is_enum ? Constant{Constant::Kind::kField, program.field_name(id)} : Constant();
}

// Whether none of the app's other methods gets the object, and so none can change its tags.
bool is_kept_local(Constants& constants, const Trace& trace, const Place& made) {
  const auto is_harmless = [&](Operand use) {
    const Place user = made.at(use.instruction);
    if (user.is_call()) return !constants.hierarchy().resolve(user.called());
    return user.instruction().op == Op::kFieldPut && use.slot == 1;
  };
  const auto keeps_it = [&](const Place& name) {
    return std::ranges::all_of(made.values->uses(name.index), is_harmless);
  };
  return keeps_it(made) && std::ranges::all_of(trace.calls_on(made), keeps_it);
}

// Whether `later` runs whenever `first` does, exceptions aside.
bool always_follows(const Place& first, const Place& later) {
  const program::ControlFlow& flow = first.values->flow();
  for (std::uint32_t at = first.index; at < later.index; ++at) {
    const Op op = flow.instructions()[at].op;
    if (op == Op::kIf || op == Op::kIfZero || op == Op::kSwitch || op == Op::kGoto) return false;
  }
  return first.index < later.index;
}

// Whether `left SYMBOL right` holds, if that can be told. Equal strings need not be one object.
std::optional<bool> compare(const Constant& left, std::string_view symbol, const Constant& right) {
  if (!left.is_exact() || !right.is_exact()) return std::nullopt;
  if (left.kind != Constant::Kind::kNumber || right.kind != Constant::Kind::kNumber) {
    if (left == right && left.kind == Constant::Kind::kText) return std::nullopt;
    return (left == right) == (symbol == "==");
  }
  const auto order = std::strtoll(left.value.c_str(), nullptr, 10) <=>
                     std::strtoll(right.value.c_str(), nullptr, 10);
  if (symbol == "!=") return order != 0;
  return order == 0 ? symbol.ends_with('=') : symbol.starts_with(order < 0 ? '<' : '>');
}

// Starts from the entry alone, and adds the blocks that a branch can lead to, given the values
// that are made in the blocks found so far.
class Walk {
 public:
  Walk(Constants& constants, const Place& start, std::span<const Tag> tags)
      : constants_(constants),
        program_(constants.hierarchy().program()),
        start_(start),
        flow_(start.values->flow()),
        tags_(tags),
        runs_(flow_.blocks().size()) {}

  std::vector<bool> blocks() && {
    runs_[0] = true;
    for (int round = 0; round < kMostRounds && flow_.instructions().size() <= kLongestMethod;
         ++round) {
      if (!grow()) return std::move(runs_);
    }
    runs_.assign(runs_.size(), true);
    return std::move(runs_);
  }

 private:
  bool grow() {
    bool grew = false;
    for (std::uint32_t block = 0; block < runs_.size(); ++block) {
      for (const Edge& edge : flow_.edges_from(block)) {
        if (runs_[block] && !runs_[edge.to] && can_take(edge)) grew = runs_[edge.to] = true;
      }
    }
    return grew;
  }

  bool can_take(const Edge& edge) {
    const Place branch = start_.at(flow_.blocks()[edge.from].end - 1);
    const Op op = branch.instruction().op;
    if (op != Op::kSwitch && op != Op::kIf && op != Op::kIfZero) return true;
    const Set rights = op == Op::kIf ? operand(branch, 1) : Set{number(0)};
    return std::ranges::any_of(operand(branch, 0), [&](const Constant& left) {
      if (op == Op::kSwitch) {
        const auto selects = [&](const Edge& way) {
          return way.kind == Edge::Kind::kCase && number(way.key) == left;
        };
        return !left.is_exact() || selects(edge) ||
               (edge.kind == Edge::Kind::kNext &&
                std::ranges::none_of(flow_.edges_from(edge.from), selects));
      }
      return std::ranges::any_of(rights, [&](const Constant& right) {
        const auto holds = compare(left, dex::symbol(branch.instruction().opcode), right);
        return !holds || *holds == (edge.kind == Edge::Kind::kJump);
      });
    });
  }

  Set operand(const Place& user, std::uint32_t slot, bool may_compare = true) {
    const auto origins = user.values->origins({user.index, slot});
    if (origins.empty() || origins.size() > kMostValues) return {Constant()};
    Set all;
    for (const Value value : origins) {
      const Place made = user.at(value);
      if (!made.is_parameter() && !runs_[flow_.block_of(value)]) continue;
      const Set part = may_compare && is_equals(made) ? outcomes(made) : value_at(made);
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }

  Set value_at(const Place& made) {
    if (made.is_parameter()) return tagged(made, Tag::Part::kItself);
    const auto bases = made.values->origins({made.index, 0});
    if (bases.size() != 1) return {literal_at(constants_, made)};
    const Place base = made.at(bases[0]);
    if (made.instruction().op == Op::kFieldGet && names_what(program_, made))
      return tagged(base, Tag::Part::kWhat);
    if (!made.is_call()) return {Constant()};
    const std::string_view name = program_.text(program_.method(made.called()).name);
    if (name == "getAction") return tagged(base, Tag::Part::kAction);
    if (!name.starts_with("get") || !name.ends_with("Extra")) return {Constant()};
    const Constant key = literal_in(made, 1);
    if (!key.is_exact()) return {Constant()};
    const bool is_absent = find(base, Tag::Part::kExtra, key.value) == nullptr &&
                           find(base, Tag::Part::kNoOtherExtra) != nullptr;
    if (!is_absent) return tagged(base, Tag::Part::kExtra, key.value);
    return {made.operand_count() == 3 ? literal_in(made, 2) : number(0)};
  }

  Constant literal_in(const Place& user, std::uint32_t slot) {
    const auto origins = user.values->origins({user.index, slot});
    return origins.size() == 1 ? literal_at(constants_, user.at(origins[0])) : Constant();
  }

  const Tag* find(const Place& value, Tag::Part part, std::string_view key = {}) const {
    const auto found = std::ranges::find_if(tags_, [&](const Tag& tag) {
      return tag.part == part && tag.key == key && value.index == value.values->parameter(tag.slot);
    });
    return found == tags_.end() ? nullptr : &*found;
  }

  Set tagged(const Place& value, Tag::Part part, std::string_view key = {}) const {
    const Tag* tag = find(value, part, key);
    return tag == nullptr ? Set{Constant()} : tag->values;
  }

  bool is_equals(const Place& made) const {
    if (!made.is_call() || made.operand_count() != 2) return false;
    const program::Method& called = program_.method(made.called());
    const std::string_view name = program_.text(called.name);
    return name == "equals" ? constants_.hierarchy().is_platform(called.owner)
                            : name == "areEqual" && program_.descriptor(called.owner) ==
                                                        "Lkotlin/jvm/internal/Intrinsics;";
  }

  Set outcomes(const Place& equals) {
    const Set lefts = operand(equals, 0, false);
    const Set rights = operand(equals, 1, false);
    if (!is_exact(lefts) || !is_exact(rights)) return {Constant()};
    Set found;
    for (const Constant& left : lefts) {
      for (const Constant& right : rights) {
        const Constant outcome = number(left == right ? 1 : 0);
        if (std::ranges::count(found, outcome) == 0) found.push_back(outcome);
      }
    }
    return found;
  }

  Constants& constants_;
  const program::Program& program_;
  Place start_;
  const program::ControlFlow& flow_;
  std::span<const Tag> tags_;
  std::vector<bool> runs_;
};

}  // namespace

std::vector<Tag> tags_of_call(Constants& constants, const Place& call) {
  std::vector<Tag> tags;
  for (std::uint32_t slot = 0; slot < call.operand_count(); ++slot) {
    const auto origins = call.values->origins({call.index, slot});
    if (origins.size() != 1 || call.values->is_parameter(origins[0])) continue;
    const Place made = call.at(origins[0]);
    if (made.instruction().op == Op::kNewInstance) {
      const TypeId type = made.values->dex().types[made.instruction().index];
      if (!constants.hierarchy().is_platform(type))
        tags.push_back({slot, Tag::Part::kClass, {}, type});
    } else if (Constant value = literal_at(constants, made); value.is_exact()) {
      tags.push_back({slot, Tag::Part::kItself, {std::move(value)}});
    }
  }
  return tags;
}

std::vector<Tag> tags_of_message(Constants& constants, const Place& call, std::uint32_t slot) {
  const program::Program& program = constants.hierarchy().program();
  Trace trace = constants.trace_from(call.method);
  Set codes;
  const auto add = [&](const Set& values) {
    codes.insert(codes.end(), values.begin(), values.end());
  };
  for (const Place& made : trace.origins(call, slot)) {
    if (made.is_parameter()) return {};
    if (made.instruction().op == Op::kConst) {
      add(constants.yielded_by(made));
      continue;
    }
    if (!is_kept_local(constants, trace, made)) return {};
    const std::size_t before = codes.size();
    if (made.is_call()) {
      // Its code comes after the handler, in Handler.obtainMessage and Message.obtain alike.
      const program::Method& called = program.method(made.called());
      if (!program.text(called.name).starts_with("obtain")) return {};
      if (program.proto_name(called.proto).find_first_of('I') != std::string::npos)
        add(constants.of(trace, made, 1));
    }
    for (const Operand use : made.values->uses(made.index)) {
      const Place write = made.at(use.instruction);
      if (write.instruction().op == Op::kFieldPut && use.slot == 1 && names_what(program, write))
        add(constants.of(trace, write, 0));
    }
    if (codes.size() == before) return {};
  }
  if (codes.empty() || !is_exact(codes)) return {};
  return {{1, Tag::Part::kWhat, std::move(codes)}};
}

std::vector<Tag> tags_of_intent(Constants& constants, const Place& user, std::uint32_t slot) {
  const program::Program& program = constants.hierarchy().program();
  const auto sets_it_up = [&](const Place& call) {
    return call.is_call() && call.instruction().op == Op::kInvokeVirtual &&
           program.descriptor(program.method(call.called()).owner) == "Landroid/content/Intent;";
  };
  Place made = user;
  for (std::size_t links = 0; links == 0 || (sets_it_up(made) && links < kMostValues); ++links) {
    const auto origins = user.values->origins({made.index, links == 0 ? slot : 0});
    if (origins.size() != 1 || user.values->is_parameter(origins[0])) return {};
    made = user.at(origins[0]);
  }
  Trace trace = constants.trace_from(user.method);
  if (made.instruction().op != Op::kNewInstance || !is_kept_local(constants, trace, made))
    return {};

  std::vector<Tag> tags = {{1, Tag::Part::kAction, {number(0)}}, {1, Tag::Part::kNoOtherExtra}};
  for (const Place& call : trace.calls_on(made)) {
    const program::Method& called = program.method(call.called());
    const std::string_view name = program.text(called.name);
    const std::string proto = program.proto_name(called.proto);
    if (name == "setAction" || (name == "<init>" && proto.starts_with("(Ljava/lang/String;"))) {
      // An action that is set may yet be set after the intent was sent, or not at all.
      const bool replaces =
          always_follows(made, call) && call.index < user.index && tags[0].values == Set{number(0)};
      if (replaces) tags[0].values.clear();
      std::ranges::copy(constants.of(trace, call, 1), std::back_inserter(tags[0].values));
    } else if (name.starts_with("put") && proto.starts_with("(Ljava/lang/String;")) {
      const Set keys = constants.of(trace, call, 1);
      if (keys.size() != 1 || !keys[0].is_exact()) return {tags[0]};
      const auto known = std::ranges::find(tags, keys[0].value, &Tag::key);
      if (known != tags.end()) return {tags[0]};
      const bool is_sure = always_follows(made, call) && call.index < user.index;
      tags.push_back({1,
                      Tag::Part::kExtra,
                      is_sure ? constants.of(trace, call, 2) : Set{Constant()},
                      {},
                      keys[0].value});
    } else if (proto.find("Intent;") < proto.find(')') ||
               proto.find("Bundle;") != std::string::npos) {
      return {};  // It takes on the contents of another, or gives out its own.
    }
  }
  return tags;
}

std::vector<bool> blocks_run_with(Constants& constants, const Place& start,
                                  std::span<const Tag> tags) {
  return Walk(constants, start, tags).blocks();
}

}  // namespace tripod::flow
