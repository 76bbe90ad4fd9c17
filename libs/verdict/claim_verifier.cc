// verify_claim: a model's citations are read back from the sample, and nothing else of them is
// kept.
#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "base/text.h"
#include "rules/citation.h"
#include "rules/facts.h"
#include "rules/vocabulary.h"
#include "verdict/techniques.h"
#include "verdict/verifier.h"

namespace tripod::verdict {
namespace {

using rules::cite;

constexpr int kMaxCitations = 24;
// Methods whose callers are asked for, in search of a route to one citation.
constexpr int kMaxCallerQueries = 12;
// A shorter quotation is in nearly every line, unless it is the whole line.
constexpr std::size_t kMinQuote = 4;

std::string shown(std::string_view text) { return shorten(printable(text), 200); }

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; });
  return text;
}

bool says(const pb::CodeLine& line, const std::string& quote) {
  const std::string wanted = without_spaces(quote);
  // A model sees sample text escaped, and may quote it either way.
  return std::ranges::any_of(
      std::array{line.text(), printable(line.text())}, [&](const auto& form) {
        const std::string text = without_spaces(form);
        return text == wanted ||
               (wanted.size() >= kMinQuote && text.find(wanted) != std::string::npos);
      });
}

bool holds(const pb::CodeLine& line, std::uint32_t offset) {
  return line.offset() == offset || std::ranges::count(line.folded(), offset) > 0;
}

// Whether `text` has `name` as a whole word: READ_SMS is not in READ_SMS_LOG.
bool mentions(std::string_view text, std::string_view name) {
  const auto in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 ||
                                text[at] == '_' || text[at] == '$' || text[at] == '.');
  };
  if (name.empty()) return false;
  for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (!in_name(at - 1) && !in_name(at + name.size())) return true;
  }
  return false;
}

bool mentions_name(std::string_view text, std::string_view name) {
  return mentions(text, name) || mentions(text, name.substr(name.rfind('.') + 1));
}

// A citation as the sample states it, or why it does not hold.
using Checked = tl::expected<pb::Evidence, std::string>;

template <class... Args>
Checked fault(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(fmt::format(format, std::forward<Args>(args)...));
}

class CitationChecker {
 public:
  CitationChecker(const pb::Lead& lead, const Ask& ask) : lead_(lead), ask_(ask) {
    for (const pb::MethodFacts& method : lead.methods()) learn(method.method(), method.routes());
    for (const pb::Flow& flow : lead.flows()) learn(flow.source().method(), flow.routes());
  }

  Result<Checked> check(const pb::Evidence& cited) {
    if (!cited.method().empty()) return check_code(cited);
    if (!cited.manifest().empty()) return check_manifest(cited.manifest());
    if (!cited.file().empty()) return check_file(cited.file());
    return fault("It names no method, manifest element or file.");
  }

  // What the lead's facts say of the lines that have been checked.
  const Shown& capabilities() const { return capabilities_; }

 private:
  // Each method on a route is reachable by the part of the route before it.
  void learn(const std::string& method,
             const google::protobuf::RepeatedPtrField<pb::Route>& routes) {
    for (pb::Route route : routes) {
      routes_.emplace(method, route);
      while (!route.path().empty()) {
        const std::string caller = route.path().rbegin()->method();
        route.mutable_path()->RemoveLast();
        routes_.emplace(caller, route);
      }
    }
  }

  Result<pb::Answer> ask(pb::Query::Kind kind, const std::string& subject = {},
                         std::uint32_t start = 0) const {
    pb::Query query;
    query.set_kind(kind);
    query.set_subject(subject);
    query.set_origin(lead_.origin());
    query.set_start(start);
    return ask_(query);
  }

  Result<Checked> check_code(const pb::Evidence& cited) {
    const pb::Answer answer = TRIPOD_TRY(ask(pb::Query::method, cited.method()));
    if (answer.methods().empty()) {
      return fault("The app defines no method {}. Cite the app's method that holds the line.",
                   shown(cited.method()));
    }
    const pb::CodeLine* at_offset = nullptr;
    const pb::CodeLine* elsewhere = nullptr;
    for (const pb::MethodCode& method : answer.methods()) {
      for (const pb::CodeLine& line : method.lines()) {
        if (line.structural()) continue;
        const bool here = holds(line, cited.offset());
        const bool quoted = says(line, cited.code());
        if (here && quoted) return grade(method.method(), line);
        if (here && at_offset == nullptr) at_offset = &line;
        if (quoted && elsewhere == nullptr) elsewhere = &line;
      }
    }
    const std::string hint =
        elsewhere == nullptr ? "" : fmt::format(" That text is at offset {}.", elsewhere->offset());
    if (at_offset == nullptr) {
      return fault("{} has no line at offset {}.{}", shown(cited.method()), cited.offset(), hint);
    }
    return fault("The line at offset {} of {} is `{}`, not `{}`.{}", cited.offset(),
                 shown(cited.method()), shown(at_offset->text()), shown(cited.code()), hint);
  }

  Result<Checked> grade(const std::string& method, const pb::CodeLine& line) {
    const auto on_line = [&](const pb::CodePoint& point) {
      return point.method() == method && holds(line, point.offset());
    };
    pb::Evidence best;
    const auto consider = [&](pb::Evidence evidence) {
      if (evidence.grade() > best.grade()) best = std::move(evidence);
    };
    for (const pb::Flow& flow : lead_.flows()) {
      const pb::Route* route = flow.routes().empty() ? nullptr : &flow.routes(0);
      if (on_line(flow.source())) capabilities_.add(flow.from(), pb::Evidence::reachable);
      if (!on_line(flow.sink())) continue;
      pb::Evidence evidence = cite(flow, route);
      capabilities_.add(flow.from(), evidence.grade());
      capabilities_.add(flow.to(), evidence.grade());
      consider(std::move(evidence));
    }
    if (best.grade() == pb::Evidence::no_grade) {
      const std::optional<pb::Route> found = TRIPOD_TRY(route_to(method));
      const pb::Route* route = found ? &*found : nullptr;
      for (const pb::MethodFacts& facts : lead_.methods()) {
        for (const rules::Use& use : rules::uses_in(facts)) {
          if (on_line(use.at())) consider(cite(use.at(), use.capability(), route));
        }
      }
      pb::CodePoint point;
      point.set_method(method);
      point.set_offset(line.offset());
      point.set_address(line.address());
      consider(cite(point, {}, route));
      if (on_a_flow(method)) best.set_grade(pb::Evidence::reachable);
    }
    for (const pb::MethodFacts& facts : lead_.methods()) {
      for (const rules::Use& use : rules::uses_in(facts)) {
        if (on_line(use.at())) {
          capabilities_.add(use.capability(), std::min(best.grade(), pb::Evidence::reachable));
        }
      }
    }
    best.set_code(line.text());
    return best;
  }

  bool on_a_flow(const std::string& method) const {
    return std::ranges::any_of(lead_.flows(), [&](const pb::Flow& flow) {
      return flow.source().method() == method || flow.sink().method() == method ||
             std::ranges::count(flow.steps(), method, &pb::CodePoint::method) > 0;
    });
  }

  // Walks up the callers, nearest first, to a method that the lead shows to be reachable.
  Result<std::optional<pb::Route>> route_to(const std::string& target) const {
    std::deque<std::pair<std::string, std::vector<pb::CodePoint>>> queue{{target, {}}};
    std::set<std::string> seen{target};
    for (int queries = 0; !queue.empty(); queue.pop_front()) {
      const auto& [method, calls] = queue.front();
      if (const auto known = routes_.find(method); known != routes_.end()) {
        pb::Route route = known->second;
        route.mutable_path()->Add(calls.rbegin(), calls.rend());
        return route;
      }
      if (++queries > kMaxCallerQueries) continue;
      const pb::Answer callers = TRIPOD_TRY(ask(pb::Query::callers, method));
      for (const pb::CodePoint& call : callers.points()) {
        if (!seen.insert(call.method()).second) continue;
        queue.emplace_back(call.method(), calls).second.push_back(call);
      }
    }
    return std::nullopt;
  }

  Result<Checked> check_manifest(const std::string& text) const {
    const pb::Answer answer = TRIPOD_TRY(ask(pb::Query::manifest));
    for (const std::string& permission : answer.app().permissions()) {
      if (mentions_name(text, permission)) return rules::cite_permission(permission);
    }
    for (const pb::Component& component : answer.app().components()) {
      if (mentions_name(text, component.name())) return cite(component);
    }
    for (const pb::Component& component : answer.app().components()) {
      if (mentions_name(text, component.permission())) return cite(component);
      for (const pb::IntentFilter& filter : component.filters()) {
        for (const std::string& action : filter.actions()) {
          if (mentions_name(text, action)) return cite(component);
        }
      }
    }
    return fault("The manifest has no permission, component or intent action `{}`.", shown(text));
  }

  Result<Checked> check_file(const std::string& name) const {
    for (std::uint32_t start = 0;;) {
      const pb::Answer page = TRIPOD_TRY(ask(pb::Query::files, {}, start));
      for (const pb::FileEntry& file : page.files()) {
        if (file.name() == name) return cite(file);
      }
      if (page.next() <= start) return fault("The app holds no file named {}.", shown(name));
      start = page.next();
    }
  }

  const pb::Lead& lead_;
  const Ask& ask_;
  std::map<std::string, pb::Route> routes_;
  Shown capabilities_;
};

}  // namespace

Result<Problems> verify_claim(pb::Thread& thread, const knowledge::Techniques& techniques,
                              const Ask& ask) {
  const auto& cited = thread.claim().evidence();
  if (cited.empty()) return Problems{"The claim cites no evidence."};
  if (cited.size() > kMaxCitations) {
    return Problems{fmt::format("The claim has {} citations; keep the best {} at most.",
                                cited.size(), kMaxCitations)};
  }
  Problems problems;
  pb::Finding claim = thread.claim();
  claim.clear_evidence();
  CitationChecker checker(thread.lead(), ask);
  std::set<std::string> seen;
  bool cites_code = false;
  for (int i = 0; i < cited.size(); ++i) {
    Checked checked = TRIPOD_TRY(checker.check(cited[i]));
    if (!checked) {
      problems.push_back(fmt::format("Citation {}: {}", i + 1, checked.error()));
    } else if (seen.insert(rules::identity(*checked)).second) {
      cites_code = cites_code || !checked->method().empty();
      checked->set_origin(thread.lead().origin());
      *claim.add_evidence() = *std::move(checked);
    }
  }
  // Grades mean little until every citation holds.
  if (problems.empty()) {
    problems = ground_techniques(claim, checker.capabilities(), techniques);
    if (!cites_code && claim.severity() > pb::Finding::info) {
      problems.emplace_back("A severity above info needs a citation of code, and there is none.");
    }
  }
  for (const pb::Technique& technique : claim.techniques()) {
    if (std::ranges::count(thread.retrieved(), technique.id()) == 0) {
      problems.push_back(
          fmt::format("{} was not among the techniques retrieved for this lead; look it up with "
                      "the techniques tool, or drop it.",
                      shown(technique.id())));
    }
  }
  if (!problems.empty()) return problems;
  if (claim.severity() == pb::Finding::no_severity) claim.set_severity(pb::Finding::info);
  if (!rules::is_behaviour(claim.behaviour())) claim.clear_behaviour();
  if (!rules::is_category(claim.category())) claim.clear_category();
  *thread.mutable_claim() = std::move(claim);
  return problems;
}

}  // namespace tripod::verdict
