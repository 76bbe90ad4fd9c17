#include "flow/constants.h"

#include <algorithm>

#include "base/text.h"
#include "flow/constant_sets.h"

namespace tripod::flow {
namespace {

using namespace constant_sets;
using dex::Op;
using Kind = Constant::Kind;

constexpr int kOwnReach = 32;
constexpr int kLibraryReach = 3;

std::optional<std::int32_t> calculate(std::string_view symbol, std::int64_t left,
                                      std::int64_t right) {
  if (symbol == "+") return left + right;
  if (symbol == "-") return left - right;
  if (symbol == "rsub") return right - left;
  if (symbol == "*") return left * right;
  if (symbol == "|") return left | right;
  if (symbol == "&") return left & right;
  if (symbol == "^") return left ^ right;
  if (symbol == "<<") return left << (right & 31);
  if (symbol == "/" && right != 0) return left / right;
  if (symbol == "%" && right != 0) return left % right;
  return std::nullopt;
}

}  // namespace

Constants::Constants(const program::Hierarchy& hierarchy, const program::ApiIndex& apis,
                     const program::Ownership& ownership, const DecodedStrings& decoded,
                     StringResources resources, Notes& notes)
    : hierarchy_(hierarchy),
      program_(hierarchy.program()),
      apis_(apis),
      ownership_(ownership),
      decoded_(decoded),
      resources_(std::move(resources)),
      bodies_(program_, notes) {
  bind_rules();
}

Trace Constants::trace_from(MethodId method) {
  return {hierarchy_, bodies_, decoded_, ownership_.is_library(method) ? kLibraryReach : kOwnReach};
}

Set Constants::of(const Place& user, std::uint32_t slot) {
  Trace trace = trace_from(user.method);
  return of(trace, user, slot);
}

Set Constants::of(Trace& trace, const Place& user, std::uint32_t slot) {
  Set all;
  for (const Place& origin : trace.origins(user, slot)) {
    const Set part = trace.step() ? evaluate(trace, origin) : unknown();
    all.insert(all.end(), part.begin(), part.end());
  }
  return all.empty() ? unknown() : tidy(std::move(all));
}

std::vector<Set> Constants::elements_of(const Place& user, std::uint32_t slot) {
  Trace trace = trace_from(user.method);
  return elements_of(trace, user, slot);
}

std::vector<Set> Constants::elements_of(Trace& trace, const Place& user, std::uint32_t slot) {
  std::vector<Set> elements;
  const auto add = [&](std::size_t index, const Set& values) {
    if (index >= kMaxConstants) return;
    if (index >= elements.size()) elements.resize(index + 1);
    elements[index].insert(elements[index].end(), values.begin(), values.end());
  };
  for (const Place& array : trace.origins(user, slot)) {
    if (array.is_parameter()) continue;
    if (array.is_call() && rule_for(array) == Rule::kListOf && trace.step()) {
      for (std::size_t i = 0; const Set& values : elements_of(trace, array, 0)) add(i++, values);
    }
    for (std::size_t i = 0; const Place& call : trace.calls_on(array)) {
      if (rule_for(call) == Rule::kAdd && trace.step()) add(i++, of(trace, call, 1));
    }
    const bool is_filled = array.instruction().op == Op::kFilledNewArray;
    for (std::uint32_t i = 0; is_filled && i < array.operand_count(); ++i)
      add(i, of(trace, array, i));
    for (const Operand use : array.values->uses(array.index)) {
      const Place write = array.at(use.instruction);
      if (write.instruction().op != Op::kArrayPut || use.slot != 1 || !trace.step()) continue;
      if (const auto index = number_in(of(trace, write, 2).front()))
        add(*index, of(trace, write, 0));
    }
  }
  for (Set& values : elements) values = values.empty() ? unknown() : tidy(std::move(values));
  return elements;
}

Set Constants::yielded_by(const Place& place) {
  Trace trace = trace_from(place.method);
  return evaluate(trace, place);
}

std::optional<std::vector<TypeId>> Constants::classes(Trace& trace, const Place& user,
                                                      std::uint32_t slot) {
  std::vector<TypeId> types;
  for (const Place& origin : trace.origins(user, slot)) {
    if (origin.is_parameter()) {
      const bool is_static = (program_.definition(origin.method)->access & dex::kStatic) != 0;
      if (is_static || origin.index != origin.values->parameter(0)) return std::nullopt;
      const auto heirs = hierarchy_.subtypes(program_.method(origin.method).owner);
      if (heirs.size() > 4 * kMaxConstants) return std::nullopt;
      types.insert(types.end(), heirs.begin(), heirs.end());
    } else if (origin.instruction().op == Op::kNewInstance) {
      types.push_back(origin.values->dex().types[origin.instruction().index]);
    } else if (origin.is_call() && rule_for(origin) == Rule::kNewInstance) {
      for (const Constant& made : of(trace, origin, 0)) {
        types.push_back(made.kind == Kind::kClass ? hierarchy_.find(made.value) : TypeId());
        if (!types.back()) return std::nullopt;
      }
    } else if (origin.is_call() && rule_for(origin) == Rule::kMessage) {
      // A message stands for the handler that it is bound for.
      const auto handlers = trace.step() ? classes(trace, origin, 0) : std::nullopt;
      if (!handlers) return std::nullopt;
      types.insert(types.end(), handlers->begin(), handlers->end());
    } else if (origin.instruction().op != Op::kConst) {
      return std::nullopt;
    }
  }
  if (types.empty()) return std::nullopt;
  std::ranges::sort(types);
  types.erase(std::unique(types.begin(), types.end()), types.end());
  return types;
}

std::optional<Constants::Rule> Constants::rule_for(const Place& call) const {
  const auto found = rules_.find(call.called().value);
  return found == rules_.end() ? std::nullopt : std::optional(found->second);
}

Set Constants::evaluate(Trace& trace, const Place& place) {
  if (place.is_parameter()) return unknown();
  const dex::Instruction& instruction = place.instruction();
  if (const DecodedString* decoded = decoded_.at(place.method, instruction.offset))
    return {text(decoded->text)};
  const program::LinkedDex& dex = place.values->dex();
  switch (instruction.op) {
    case Op::kConst:
      return {number(instruction.literal)};
    case Op::kConstString:
      return {text(
          to_utf8(program_.text(dex.strings[instruction.index]).substr(0, kMaxTextBytes + 4)))};
    case Op::kConstClass:
      return {{Kind::kClass, program_.type_name(dex.types[instruction.index])}};
    case Op::kStaticGet:
      return evaluate_static(place);
    case Op::kArrayGet:
      return pieces_of(trace, place);
    case Op::kBinary:
    case Op::kBinaryLiteral:
      return evaluate_arithmetic(trace, place);
    case Op::kNewInstance:
      for (const Place& call : trace.calls_on(place)) {
        const bool names_it = rule_for(call) == Rule::kLast || rule_for(call) == Rule::kPath;
        if (call.instruction().op == Op::kInvokeDirect && names_it)
          return evaluate_call(trace, call);
      }
      return unknown();
    default:
      return place.is_call() ? evaluate_call(trace, place) : unknown();
  }
}

Set Constants::evaluate_static(const Place& read) const {
  const FieldId field = hierarchy_.resolve(read.values->dex().fields[read.instruction().index]);
  const program::Field& named = program_.field(field);
  if (hierarchy_.is_platform(named.owner)) {
    return {{Kind::kField, program_.type_name(named.owner) + "->" +
                               to_utf8(program_.text(named.name).substr(0, kMaxTextBytes))}};
  }
  const auto initial = program_.initial_value(field);
  if (initial && initial->kind == dex::EncodedValue::Kind::kInteger)
    return {number(initial->number)};
  if (!initial || initial->kind != dex::EncodedValue::Kind::kString) return unknown();
  const dex::DexFile& file = program_.find_class(named.owner)->dex->file;
  return {text(to_utf8(
      file.string(static_cast<std::uint32_t>(initial->number)).substr(0, kMaxTextBytes + 4)))};
}

Set Constants::evaluate_arithmetic(Trace& trace, const Place& place) {
  const dex::Instruction& instruction = place.instruction();
  // A counter depends on itself, and would use up the whole budget to no end.
  const auto operands = place.values->origins({place.index, 0});
  if (instruction.info().types[0] != 'I' || operands.size() != 1) return unknown();
  const Set lefts = of(trace, place, 0);
  const Set rights =
      instruction.op == Op::kBinary ? of(trace, place, 1) : Set{number(instruction.literal)};
  return each_pair(lefts, rights, [&](const Constant& left, const Constant& right) {
    const auto a = number_in(left);
    const auto b = number_in(right);
    const auto result =
        a && b ? calculate(dex::symbol(instruction.opcode), static_cast<std::int32_t>(*a),
                           static_cast<std::int32_t>(*b))
               : std::nullopt;
    return result ? number(*result) : Constant();
  });
}

}  // namespace tripod::flow
