// Citations of code: its names, its addresses, and who calls whom.
#include <re2/re2.h>

#include <algorithm>
#include <deque>
#include <ranges>

#include "agents/excerpts.h"
#include "audit/checks.h"
#include "base/class_names.h"
#include "base/split.h"
#include "rules/facts.h"
#include "verdict/consensus.h"

namespace tripod::audit {
namespace {

constexpr int kCallsCited = 3;
constexpr int kMaxCallerQueries = 60;
// Where Ghidra puts a program that can be loaded anywhere.
constexpr std::uint64_t kGhidraBase = 0x100000;

// As Queries take it. Java's parameters say nothing of a descriptor, so they go.
std::string subject_of(std::string name) {
  if (name.find(";->") != name.npos) {
    return name.ends_with(')') ? name.substr(0, name.find('(')) : name;
  }
  static const RE2 kSeparator("#|::|->");
  name = name.substr(0, name.find('('));
  RE2::GlobalReplace(&name, kSeparator, ".");
  return name;
}

// Java writes Outer.Inner.run for Outer$Inner.run. A last part in capitals is a constant.
std::string with_inner_classes(std::string name) {
  static const RE2 kInner(R"(((?:^|[.$])[A-Z]\w*)\.([A-Z]\w*[a-z]|\w+\.))");
  while (RE2::Replace(&name, kInner, "\\1$\\2")) {
  }
  return name;
}

pb::Evidence start_of(const pb::MethodCode& code, const pb::CodeLine& line,
                      const std::string& origin) {
  pb::CodePoint point;
  point.set_method(code.method());
  point.set_offset(line.offset());
  point.set_address(line.address());
  point.set_code(line.text());
  return evidence_of(point, origin);
}

void cite_methods(const Finder::Found& found, Check& check) {
  for (const pb::MethodCode& code : found.answer.methods() | std::views::take(kCallsCited)) {
    const auto line = std::ranges::find(code.lines(), false, &pb::CodeLine::structural);
    if (line != code.lines().end()) check.evidence.push_back(start_of(code, *line, found.origin));
  }
}

// A class, or a package, that code names without defining it.
Result<std::optional<Finder::Place>> find_type(std::string name, Finder& finder) {
  if (name.ends_with(';')) return finder.find_bytes(name);
  std::ranges::replace(name, '.', '/');
  const bool is_simple = name.find('/') == name.npos;
  for (const std::string& form : {(is_simple ? "/" : "L") + name + ";", "L" + name + "/"}) {
    if (auto place = TRIPOD_TRY(finder.find_bytes(form))) return place;
  }
  return std::nullopt;
}

// Whether `method` is the one that `named` names, or is in the class that it names.
bool is_part_of(const Check& named, const std::string& method) {
  if (named.type != nullptr) {
    return outer_class(method) == outer_class(named.type->answer.classes(0).name());
  }
  return std::ranges::count(named.defined->answer.methods(), method, &pb::MethodCode::method) > 0;
}

// The calls that the claim names elsewhere, and that `code` makes.
std::vector<pb::CodePoint> calls_in(const pb::MethodCode& code, const std::vector<Check>& others) {
  std::vector<pb::CodePoint> calls;
  for (const Check& other : others) {
    if (other.callers == nullptr) continue;
    for (const pb::CodePoint& call : other.callers->answer.points()) {
      if (call.method() == code.method()) calls.push_back(call);
    }
  }
  return calls;
}

Check check_line(const pb::MethodCode& code, const std::string& origin, std::uint32_t offset,
                 const std::vector<Check>& others) {
  const std::vector<pb::CodePoint> calls = calls_in(code, others);
  const std::optional<int> index = agents::line_of(code, offset);
  const auto is_here = [&](const pb::CodePoint& call) {
    return index && agents::line_of(code, call.offset()) == index;
  };
  const bool is_dex = verdict::is_dex_method(code.method());
  // A function is also cited by where it starts.
  const bool is_start = !is_dex && index == 0;
  Check check = index ? holds("that is " + code.lines(*index).text())
                      : unchecked("Tripod's listing has no line there");
  pb::CodePoint point;
  point.set_method(code.method());
  point.set_offset(offset);
  if (index) {
    point.set_address(code.lines(*index).address());
    point.set_code(code.lines(*index).text());
  }
  if (!calls.empty() && !is_start && std::ranges::none_of(calls, is_here)) {
    const pb::CodePoint& call = calls.front();
    check =
        wrong(fmt::format("{} makes that call at {}", code.method(),
                          is_dex ? fmt::format("offset {:#x}", call.offset()) : call.address()));
    point.set_api(call.api());
  } else if (!calls.empty() && is_dex && code.lines(*index).offset() != offset &&
             std::ranges::count(calls, offset, &pb::CodePoint::offset) == 0) {
    // One line stands for several calls. The tools can tell whether this is another of them.
    point.set_api(calls.front().api());
  } else if (!index && !is_dex) {
    check = wrong("no instruction starts there; it is inside " + code.method());
  }
  if (index || is_dex) check.evidence.push_back(evidence_of(point, origin));
  return check;
}

Result<Check> check_virtual(const Cited& cited, const std::string& library, std::uint64_t address,
                            const std::vector<Check>& others, Finder& finder) {
  const Finder::Found* found =
      TRIPOD_TRY(finder.first(pb::Query::method, fmt::format("{}{:#x}", library, address)));
  if (found != nullptr && !found->answer.methods().empty()) {
    Check check = check_line(found->answer.methods(0), found->origin,
                             static_cast<std::uint32_t>(address), others);
    check.defined = found;
    return check;
  }
  for (const pb::Bundle* part : rules::with_children(finder.bundle())) {
    for (const pb::Binary& binary : part->binaries()) {
      for (const pb::Binary::Section& section : binary.sections()) {
        const std::uint64_t start = std::strtoull(section.address().c_str(), nullptr, 16);
        if (start != 0 && address - start < section.size()) {
          return holds("in the section " + section.name());
        }
      }
    }
  }
  if (address >= kGhidraBase && address < 2 * kGhidraBase) {
    Check rebased =
        TRIPOD_TRY(check_virtual(cited, library, address - kGhidraBase, others, finder));
    if (rebased.result == pb::Citation::holds) rebased.detail += ", at Ghidra's base";
    return rebased;
  }
  return not_found(cited, finder, "code or data at that address");
}

// Nothing if the sample neither defines nor uses it.
Result<std::optional<Check>> find_subject(const std::string& subject, Finder& finder) {
  if (const auto* found = TRIPOD_TRY(finder.first(pb::Query::class_info, subject));
      found != nullptr && !found->answer.classes().empty()) {
    Check check = holds("the class " + found->answer.classes(0).name());
    check.type = found;
    // Its sensitive calls are what a claim about a class is about.
    for (const pb::Bundle* part : rules::with_children(finder.bundle())) {
      for (const pb::MethodFacts& method : part->methods()) {
        if (!is_part_of(check, method.method())) continue;
        for (const rules::Use& use : rules::uses_in(method)) {
          if (std::ssize(check.evidence) == 2 * kCallsCited) break;
          check.evidence.push_back(evidence_of(use.at(), part->origin()));
        }
      }
    }
    return check;
  }
  Check check = holds("");
  check.callers = TRIPOD_TRY(finder.first(pb::Query::callers, subject));
  check.defined = TRIPOD_TRY(finder.first(pb::Query::method, subject));
  // A bare name that the app's own code calls means that call, and not some library's namesake.
  const auto starts_own = [&finder](const auto& items) {
    return !items.empty() && finder.is_own(items[0].method());
  };
  const bool is_called_by_own = subject.find_first_of(".;") == subject.npos &&
                                check.callers != nullptr &&
                                starts_own(check.callers->answer.points());
  if (check.defined != nullptr && !check.defined->answer.methods().empty() &&
      (starts_own(check.defined->answer.methods()) || !is_called_by_own)) {
    check.detail = "the method " + check.defined->answer.methods(0).method();
    cite_methods(*check.defined, check);
    return check;
  }
  check.defined = nullptr;
  const Finder::Found* uses = check.callers;
  if (uses == nullptr) uses = TRIPOD_TRY(finder.first(pb::Query::field_uses, subject));
  if (uses != nullptr) {
    const auto& points = uses->answer.points();
    check.detail = points.empty() ? "named by the code" : "used in " + points[0].method();
    for (const pb::CodePoint& use : points | std::views::take(kCallsCited)) {
      if (starts_own(points) && !finder.is_own(use.method())) break;
      check.evidence.push_back(evidence_of(use, uses->origin));
    }
    return check;
  }
  if (const auto place = TRIPOD_TRY(find_type(subject, finder))) {
    return holds("a type or a package, named " + place->where);
  }
  return std::nullopt;
}

}  // namespace

Result<std::optional<Check>> find_code(const std::string& name, Finder& finder) {
  const std::string subject = subject_of(name);
  for (const std::string& form : {subject, with_inner_classes(subject)}) {
    if (std::optional<Check> found = TRIPOD_TRY(find_subject(form, finder))) return found;
  }
  // Reports write Base.method where code names a class that inherits it, or a variable.
  static const RE2 kMember(R"((?:.*\.)?(\w+)\.([a-z]\w+))");
  std::string owner;
  std::string member;
  if (!RE2::FullMatch(subject, kMember, &owner, &member)) return std::nullopt;
  const auto* own_class = TRIPOD_TRY(finder.first(pb::Query::class_info, owner));
  const auto* calls = TRIPOD_TRY(finder.first(pb::Query::callers, member));
  if (own_class != nullptr || calls == nullptr || calls->answer.points().empty()) {
    return std::nullopt;
  }
  const std::string& called = calls->answer.points(0).api();
  const bool is_variable = std::islower(static_cast<unsigned char>(subject[0])) != 0 &&
                           std::ranges::count(subject, '.') == 1;
  const bool is_own =
      TRIPOD_TRY(finder.first(pb::Query::class_info,
                              std::string(split_once(called, "->").first))) != nullptr &&
      TRIPOD_TRY(finder.first(pb::Query::method, called)) != nullptr;
  if (is_own && !is_variable) return std::nullopt;
  return unchecked("the code names no such pair, but it calls " + called);
}

Result<Check> within_class(const std::string& name, Check method, const Check& type,
                           Finder& finder) {
  const std::string subject = subject_of(name);
  if (subject.find_first_of(".;") != subject.npos) return method;
  const std::string member = type.type->answer.classes(0).name() + "->" + subject;
  const std::optional<Check> own = TRIPOD_TRY(find_subject(member, finder));
  if (own && own->defined != nullptr) return *own;
  if (method.callers == nullptr) return method;
  for (const pb::CodePoint& call : method.callers->answer.points()) {
    if (!is_part_of(type, call.method())) continue;
    method.detail = "used in " + call.method();
    method.evidence = {evidence_of(call, method.callers->origin)};
    break;
  }
  return method;
}

Result<Check> check_address(const Cited& cited, const std::vector<Check>& others, Finder& finder) {
  static const RE2 kParts(R"((?i)(.*!)?(sub_|FUN_|fcn\.|0x)?([[:xdigit:]]+))");
  std::string library;
  std::string prefix;
  std::string digits;
  RE2::FullMatch(cited.citation.value(), kParts, &library, &prefix, &digits);
  // dexdump writes an offset as four digits of hex.
  const bool is_hex = !prefix.empty() || (digits.size() == 4 && digits[0] == '0');
  const std::uint64_t number = std::strtoull(digits.c_str(), nullptr, is_hex ? 16 : 10);
  const bool names_function = prefix.size() > 2;

  // The offset is in a method that makes a call which the claim names, if one does.
  std::optional<Check> best;
  for (const bool needs_call : {true, false}) {
    for (const Check& other : others) {
      if (other.defined == nullptr || names_function || number > UINT32_MAX) continue;
      for (const pb::MethodCode& code : other.defined->answer.methods()) {
        if (!verdict::is_dex_method(code.method()) || code.lines().empty()) continue;
        if (needs_call && calls_in(code, others).empty()) continue;
        Check check =
            check_line(code, other.defined->origin, static_cast<std::uint32_t>(number), others);
        if (check.result == pb::Citation::holds) return check;
        if (!best) best = std::move(check);
      }
    }
    if (best) return *best;
  }
  const auto parts = rules::with_children(finder.bundle());
  if (!is_hex || std::ranges::all_of(parts, [](auto* part) { return part->binaries().empty(); })) {
    return names_function ? not_found(cited, finder, "native code")
                          : unchecked("the claim names no method that it could be in");
  }
  if (!library.empty()) {
    library.pop_back();
    library = TRIPOD_TRY(finder.find_file(library)).value_or(library) + '!';
  }
  return check_virtual(cited, library, number, others, finder);
}

Result<Check> check_call(const Check& caller, const Check& callee, Finder& finder) {
  const std::string& from = caller.type != nullptr ? caller.type->answer.classes(0).name()
                                                   : caller.defined->answer.methods(0).method();
  std::deque<const Finder::Found*> queue = {callee.callers};
  std::set<std::string> seen;
  // A class also runs the code that it inherits.
  bool may_be_handed_over = false;
  if (caller.type != nullptr) {
    const std::string& parent = caller.type->answer.classes(0).superclass();
    may_be_handed_over = TRIPOD_TRY(finder.first(pb::Query::class_info, parent)) != nullptr;
  }
  for (int queries = 0; !queue.empty(); queue.pop_front()) {
    may_be_handed_over |= queue.front()->answer.next() != 0;
    for (const pb::CodePoint& call : queue.front()->answer.points()) {
      if (is_part_of(caller, call.method())) {
        Check check = holds(queue.front() == callee.callers ? "directly" : "through " + call.api());
        check.evidence.push_back(evidence_of(call, queue.front()->origin));
        return check;
      }
      if (!seen.insert(call.method()).second) continue;
      may_be_handed_over |= call.method().find('$') != std::string::npos &&
                            outer_class(call.method()) == outer_class(from);
      if (++queries > kMaxCallerQueries) {
        may_be_handed_over = true;
      } else if (const auto* more = TRIPOD_TRY(finder.first(pb::Query::callers, call.method()))) {
        queue.push_back(more);
      }
    }
  }
  // A route also crosses intents and the platform's callbacks.
  for (const pb::Bundle* part : rules::with_children(finder.bundle())) {
    for (const pb::MethodFacts& method : part->methods()) {
      if (!seen.contains(method.method())) continue;
      for (const pb::Route& route : method.routes()) {
        may_be_handed_over |= std::ranges::any_of(route.path(), [&](const pb::CodePoint& step) {
          return is_part_of(caller, step.method());
        });
      }
    }
  }
  if (may_be_handed_over)
    return unchecked("no chain of plain calls was found, but there may be one");
  const auto& calls = callee.callers->answer.points();
  return wrong(calls.empty()
                   ? "nothing calls it"
                   : "no chain of calls leads there; it is called in " + calls[0].method());
}

}  // namespace tripod::audit
