// The part of Constants that knows what the platform's methods return.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/class_names.h"
#include "base/lower_case.h"
#include "base/split.h"
#include "flow/constant_sets.h"

namespace tripod::flow {

using namespace constant_sets;
using dex::Op;
using Kind = Constant::Kind;

void Constants::bind_rules() {
  const auto bind = [&](Rule rule, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      for (const MethodId method : apis_.methods(name)) rules_.emplace(method.value, rule);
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
  bind(Rule::kLowerCase, {"Ljava/lang/String;->toLowerCase"});
  bind(Rule::kSplit, {"Ljava/lang/String;->split(Ljava/lang/String;)"});
  bind(Rule::kJoin, {"Ljava/lang/String;->join", "Landroid/text/TextUtils;->join"});
  bind(Rule::kOwnName, {"Landroid/app/Activity;->getComponentName"});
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

Set Constants::evaluate_join(Trace& trace, const Place& call) {
  const Set separators = of(trace, call, 0);
  Set built;
  for (const Set& part : elements_of(trace, call, 1))
    built = built.empty() ? part
                          : each_pair(each_pair(built, separators, concatenate), part, concatenate);
  return built.empty() ? unknown() : built;
}

// The element that `read` takes, of a text that was split at one plain character.
Set Constants::pieces_of(Trace& trace, const Place& read) {
  Set pieces;
  for (const Place& call : trace.origins(read, 0)) {
    if (!call.is_call() || rule_for(call) != Rule::kSplit) return unknown();
    const Set marks = of(trace, call, 1);
    const std::string_view mark = marks[0].value;
    const bool is_plain = mark.size() == 1
                              ? mark.find_first_of(".$|^*+?()[{\\") == mark.npos
                              : mark.size() == 2 && mark[0] == '\\' &&
                                    std::ispunct(static_cast<unsigned char>(mark[1])) != 0;
    if (marks.size() != 1 || marks[0].kind != Kind::kText || !is_plain) return unknown();
    const Set indexes = of(trace, read, 1);
    const auto index = indexes.size() == 1 ? number_in(indexes[0]) : std::nullopt;
    for (const Constant& whole : of(trace, call, 0)) {
      if (whole.kind != Kind::kText || !whole.is_exact()) {
        pieces.emplace_back();
        continue;
      }
      for (std::int64_t at = 0; const std::string_view piece : split(whole.value, mark.back())) {
        if (index.value_or(at) == at) pieces.push_back(text(piece));
        ++at;
      }
    }
  }
  return pieces.empty() ? unknown() : tidy(std::move(pieces));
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
    case Rule::kJoin:
      return evaluate_join(trace, call);
    case Rule::kLowerCase:
      return each(of(trace, call, 0), [](const Constant& whole) {
        return whole.kind == Kind::kText ? text(lower_case(whole.value)) : Constant();
      });
    case Rule::kOwnName: {
      Set names;
      for (const TypeId type : classes(trace, call, 0).value_or(std::vector<TypeId>()))
        names.push_back(text(java_name(program_.type_name(type))));
      return names.empty() ? unknown() : tidy(std::move(names));
    }
    case Rule::kResource:
      return each(of(trace, call, 1), [&](const Constant& id) {
        const auto code = number_in(id);
        const auto value =
            code && resources_ ? resources_(static_cast<std::uint32_t>(*code)) : std::nullopt;
        return value ? text(*value) : Constant();
      });
    case Rule::kNameOfClass:
      return each(of(trace, call, 0), [](const Constant& type) {
        return type.kind == Kind::kClass ? text(java_name(type.value)) : Constant();
      });
    case Rule::kClassNamed:
      return each(of(trace, call, call.instruction().op == Op::kInvokeStatic ? 0 : 1),
                  [](const Constant& name) {
                    if (name.kind != Kind::kText || !name.is_exact()) return Constant();
                    return Constant{Kind::kClass, descriptor_of(name.value)};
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
