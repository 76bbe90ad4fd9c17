#include "flow/constants.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace tripod::flow {
namespace {

using dex::Op;
using Kind = Constant::Kind;
using Set = std::vector<Constant>;

constexpr int kOwnReach = 32;
constexpr int kLibraryReach = 3;
constexpr std::size_t kMaxConstants = 16;
constexpr std::size_t kMaxTextBytes = 1000;

Set unknown() { return {Constant()}; }
Constant text(std::string_view value) { return {Kind::kText, shorten(value, kMaxTextBytes)}; }
Constant number(std::int64_t value) { return {Kind::kNumber, std::to_string(value)}; }

std::optional<std::int64_t> number_in(const Constant& constant) {
  std::int64_t value = 0;
  if (constant.kind != Kind::kNumber) return std::nullopt;
  std::from_chars(constant.value.data(), constant.value.data() + constant.value.size(), value);
  return value;
}

Set tidy(Set set) {
  std::ranges::sort(set);
  set.erase(std::unique(set.begin(), set.end()), set.end());
  if (set.size() > kMaxConstants) {
    set.resize(kMaxConstants);
    set.front() = Constant();
  }
  return set;
}

template <class Change>
Set each(Set set, Change change) {
  for (Constant& constant : set) constant = change(constant);
  return set;
}

template <class Combine>
Set each_pair(const Set& lefts, const Set& rights, Combine combine) {
  Set out;
  for (const Constant& left : lefts) {
    for (const Constant& right : rights) out.push_back(combine(left, right));
  }
  return tidy(std::move(out));
}

Constant concatenate(const Constant& left, const Constant& right) {
  if (left.kind == Kind::kField) return left;  // A path below a known URI.
  const auto part = [](const Constant& constant) {
    return constant.kind == Kind::kUnknown ? std::string(kUnknownPart) : constant.value;
  };
  std::string joined = part(left);
  if (right.kind != Kind::kUnknown || !joined.ends_with(kUnknownPart)) joined += part(right);
  return joined == kUnknownPart ? Constant() : text(joined);
}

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
  const auto bind = [&](Rule rule, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      for (const MethodId method : apis.methods(name)) rules_.emplace(method.value, rule);
    }
  };
  bind(Rule::kFirst, {"Ljava/lang/String;->toString",
                      "Ljava/lang/String;->intern",
                      "Ljava/lang/String;->trim",
                      "Ljava/lang/String;->valueOf(Ljava",
                      "Ljava/lang/String;->valueOf(I",
                      "Ljava/lang/Integer;->valueOf(I",
                      "Ljava/lang/Integer;->intValue",
                      "Ljava/util/Objects;->requireNonNull",
                      "Landroid/net/Uri;->parse",
                      "Landroid/net/Uri;->buildUpon",
                      "Landroid/net/Uri;->toString",
                      "Landroid/net/Uri$Builder;->build",
                      "Landroid/net/Uri$Builder;->append*",
                      "Landroid/content/ContentUris;->withAppendedId",
                      "Ljava/net/URI;->create",
                      "Ljava/net/URI;->toURL",
                      "Ljava/net/InetAddress;->getByName",
                      "Ljava/io/File;->getPath",
                      "Ljava/io/File;->getAbsolutePath",
                      "Ljava/io/File;->getCanonicalPath",
                      "Ljava/io/File;->toString",
                      "Ljava/io/File;->toPath",
                      "Landroid/content/ComponentName;->getClassName"});
  bind(Rule::kPath, {"Ljava/io/File;-><init>(Ljava/io/File;", "Landroid/net/Uri;->withAppendedPath",
                     "Ljava/io/File;-><init>(Ljava/lang/String;Ljava/"});
  bind(Rule::kLast,
       {"Ljava/lang/String;-><init>(Ljava/lang/String;)",
        "Ljava/net/URL;-><init>(Ljava/lang/String;)", "Ljava/net/URI;-><init>(Ljava/lang/String;)",
        "Ljava/io/File;-><init>", "Landroid/content/ComponentName;-><init>",
        "Landroid/content/IntentFilter;-><init>(Ljava",
        "Landroid/content/Context;->getFileStreamPath", "Landroid/app/Activity;->findViewById",
        "Landroid/app/Dialog;->findViewById", "Landroid/view/View;->findViewById"});
  bind(Rule::kSecond, {"Ljava/lang/Class;->getMethod", "Ljava/lang/Class;->getDeclaredMethod"});
  bind(Rule::kFirst, {"Ljava/lang/reflect/Method;->getName"});
  bind(Rule::kMessage, {"Landroid/os/Handler;->obtainMessage",
                        "Landroid/os/Message;->obtain(Landroid/os/Handler;"});
  bind(Rule::kConcat, {"Ljava/lang/String;->concat", "Landroid/net/Uri$Builder;->authority"});
  bind(Rule::kScheme, {"Landroid/net/Uri$Builder;->scheme"});
  bind(Rule::kParts, {"Landroid/net/Uri;->fromParts"});
  bind(Rule::kFirst, {"Landroid/net/Uri;->encode"});
  bind(Rule::kListOf, {"Ljava/util/Arrays;->asList"});
  bind(Rule::kAdd, {"Ljava/util/List;->add(L"});
  bind(Rule::kFieldNamed, {"Ljava/lang/Class;->getField", "Ljava/lang/Class;->getDeclaredField"});
  bind(Rule::kFirst, {"Ljava/lang/reflect/Field;->get", "Landroid/net/Uri$Builder;->path"});
  bind(Rule::kFolder,
       {"Landroid/content/Context;->getFilesDir", "Landroid/content/Context;->getCacheDir",
        "Landroid/content/Context;->getExternalFilesDir",
        "Landroid/content/Context;->getExternalCacheDir"});
  bind(Rule::kSecond, {"Landroid/content/Context;->getDir"});
  bind(Rule::kAppend,
       {"Ljava/lang/StringBuilder;->append", "Ljava/lang/StringBuffer;->append",
        "Ljava/lang/StringBuilder;-><init>(Ljava", "Ljava/lang/StringBuffer;-><init>(Ljava"});
  bind(Rule::kBuilt, {"Ljava/lang/StringBuilder;->toString", "Ljava/lang/StringBuffer;->toString"});
  bind(Rule::kSubstring, {"Ljava/lang/String;->substring"});
  bind(Rule::kFormat, {"Ljava/lang/String;->format"});
  bind(Rule::kResource,
       {"Landroid/content/Context;->getString(I", "Landroid/content/res/Resources;->getString(I"});
  bind(Rule::kNameOfClass, {"Ljava/lang/Class;->getName", "Ljava/lang/Class;->getCanonicalName"});
  bind(Rule::kClassNamed, {"Ljava/lang/Class;->forName", "Ljava/lang/ClassLoader;->loadClass"});
  bind(Rule::kClassOf, {"Ljava/lang/Object;->getClass"});
  bind(Rule::kNewInstance,
       {"Ljava/lang/Class;->newInstance", "Ljava/lang/reflect/Constructor;->newInstance"});
  bind(Rule::kFirst,
       {"Ljava/lang/Class;->getConstructor", "Ljava/lang/Class;->getDeclaredConstructor"});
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

// An argument as appending it would write it.
Set Constants::text_of(Trace& trace, const Place& call, std::uint32_t slot) {
  const auto parameters = program_.parameters(program_.method(call.called()).proto);
  if (parameters.size() != 1) return unknown();
  const std::string_view type = program_.descriptor(parameters[0]);
  return each(of(trace, call, slot), [&](const Constant& part) {
    const auto code = number_in(part);
    if (!code) return part.kind == Kind::kClass ? Constant() : part;
    if (type == "C" && *code >= 0 && *code < 0x80)
      return text(std::string(1, static_cast<char>(*code)));
    return type == "I" || type == "J" ? part : Constant();
  });
}

Set Constants::evaluate_builder(Trace& trace, const Place& finish) {
  Place builder = finish;
  for (int links = 0; builder.is_call() && links < 64; ++links) {
    const auto origins = finish.values->origins({builder.index, 0});
    if (origins.size() != 1 || (links > 0 && rule_for(builder) != Rule::kAppend)) return unknown();
    builder = finish.at(origins[0]);
  }
  if (builder.is_parameter() || builder.instruction().op != Op::kNewInstance) return unknown();
  Set built = {text("")};
  const program::ControlFlow& flow = finish.values->flow();
  for (const Place& call : trace.calls_on(builder)) {
    if (call.index >= finish.index || call.operand_count() == 1) continue;
    if (rule_for(call) != Rule::kAppend) {
      if (call.instruction().op == Op::kInvokeDirect) continue;  // Given a capacity.
      return unknown();
    }
    // An append that may be skipped or repeated leaves a part that is not known.
    bool always = true;
    for (std::uint32_t block = flow.block_of(call.index) + 1;
         always && block <= flow.block_of(finish.index); ++block) {
      always = flow.edges_to(block).size() == 1 && flow.edges_to(block)[0].from == block - 1 &&
               trace.step();
    }
    built = each_pair(
        built,
        always || call.instruction().op == Op::kInvokeDirect ? text_of(trace, call, 1) : unknown(),
        concatenate);
  }
  return built;
}

// Only plain %s and %d are filled in. From any other on, the text is not known.
Set Constants::evaluate_format(Trace& trace, const Place& call) {
  const std::uint32_t last = call.operand_count() - 1;
  const Set formats = of(trace, call, last - 1);
  if (formats.size() != 1 || formats[0].kind != Kind::kText) return unknown();
  const std::vector<Set> arguments = elements_of(trace, call, last);
  Set built = {text("")};
  std::string_view rest = formats[0].value;
  for (std::size_t next = 0;; ++next) {
    const std::size_t mark = rest.find('%');
    built = each_pair(built, {text(rest.substr(0, mark))}, concatenate);
    if (mark == std::string_view::npos) return built;
    rest.remove_prefix(mark);
    if (next == arguments.size() || !(rest.starts_with("%s") || rest.starts_with("%d")))
      return each_pair(built, unknown(), concatenate);
    built = each_pair(built, arguments[next], concatenate);
    rest.remove_prefix(2);
  }
}

// What Android returns is of the declared class, as far as looking up its methods goes.
Set Constants::declared_classes(Trace& trace, const Place& call) {
  Set named;
  for (const Place& origin : trace.origins(call, 0)) {
    const std::string type =
        origin.is_call()
            ? program_.type_name(program_.return_type(program_.method(origin.called()).proto))
            : "";
    named.push_back(type.starts_with("Landroid/") ? Constant{Kind::kClass, type} : Constant());
  }
  return named.empty() ? unknown() : tidy(std::move(named));
}

Set Constants::evaluate_call(Trace& trace, const Place& call) {
  const std::optional<Rule> rule = rule_for(call);
  if (!rule || call.operand_count() == 0) return unknown();
  const std::uint32_t last = call.operand_count() - 1;
  switch (*rule) {
    case Rule::kFirst:
      return of(trace, call, 0);
    case Rule::kSecond:
      return of(trace, call, 1);
    case Rule::kLast:
      return of(trace, call, last);
    case Rule::kConcat:
      return each_pair(of(trace, call, 0), of(trace, call, 1), concatenate);
    case Rule::kPath:
      return each_pair(each_pair(of(trace, call, last - 1), {text("/")}, concatenate),
                       of(trace, call, last), concatenate);
    case Rule::kScheme:
      return each_pair(of(trace, call, 1), {text("://")}, concatenate);
    case Rule::kParts:
      return each_pair(each_pair(of(trace, call, 0), {text(":")}, concatenate), of(trace, call, 1),
                       concatenate);
    case Rule::kFolder:
      return {text(fmt::format("{}/{}()", kUnknownPart,
                               program_.text(program_.method(call.called()).name)))};
    case Rule::kFieldNamed:
      return each_pair(
          of(trace, call, 0), of(trace, call, 1), [&](const Constant& type, const Constant& name) {
            const bool is_known = type.kind == Kind::kClass && name.is_exact() &&
                                  type.value.starts_with("Landroid/provider/");
            return is_known ? Constant{Kind::kField, type.value + "->" + name.value} : Constant();
          });
    case Rule::kBuilt:
      return evaluate_builder(trace, call);
    case Rule::kSubstring: {
      const auto cut = [](bool keep_start) {
        return [keep_start](const Constant& whole, const Constant& place) {
          const auto at = number_in(place);
          const bool ascii =
              std::ranges::all_of(whole.value, [](char byte) { return (byte & 0x80) == 0; });
          if (whole.kind != Kind::kText || !ascii || !at || *at < 0 ||
              *at > std::ssize(whole.value))
            return Constant();
          return text(keep_start ? whole.value.substr(0, *at) : whole.value.substr(*at));
        };
      };
      Set whole = of(trace, call, 0);
      if (last == 2) whole = each_pair(whole, of(trace, call, 2), cut(true));
      return each_pair(whole, of(trace, call, 1), cut(false));
    }
    case Rule::kFormat:
      return evaluate_format(trace, call);
    case Rule::kResource:
      return each(of(trace, call, 1), [&](const Constant& id) {
        const auto code = number_in(id);
        const auto value =
            code && resources_ ? resources_(static_cast<std::uint32_t>(*code)) : std::nullopt;
        return value ? text(*value) : Constant();
      });
    case Rule::kNameOfClass:
      return each(of(trace, call, 0), [](const Constant& type) {
        return type.kind == Kind::kClass ? text(program::java_name(type.value)) : Constant();
      });
    case Rule::kClassNamed:
      return each(of(trace, call, call.instruction().op == Op::kInvokeStatic ? 0 : 1),
                  [](const Constant& name) {
                    if (name.kind != Kind::kText || !name.is_exact()) return Constant();
                    return Constant{Kind::kClass, program::descriptor_of(name.value)};
                  });
    case Rule::kClassOf: {
      Set named;
      for (const TypeId type : classes(trace, call, 0).value_or(std::vector<TypeId>())) {
        named.push_back(
            {Kind::kClass, to_utf8(hierarchy_.descriptor(type).substr(0, kMaxTextBytes))});
      }
      return named.empty() ? declared_classes(trace, call) : named;
    }
    default:
      return unknown();
  }
}

}  // namespace tripod::flow
