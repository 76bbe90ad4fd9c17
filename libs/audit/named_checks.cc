// Citations that can be checked each by itself.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <tuple>

#include "agents/describe.h"
#include "audit/checks.h"
#include "base/lower_case.h"
#include "base/native_sample.h"
#include "base/split.h"
#include "rules/citation.h"
#include "rules/facts.h"

namespace tripod::audit {
namespace {

using pb::Citation;

Check found_at(const Finder::Place& place) {
  Check check = holds(place.where);
  if (place.use) check.evidence.push_back(*place.use);
  return check;
}

Result<Check> check_text(const Cited& cited, Finder& finder, std::string_view what) {
  const bool is_host = cited.citation.kind() == Citation::host;
  const auto place = TRIPOD_TRY(finder.find_text(cited.citation.value(), is_host));
  return place ? found_at(*place) : not_found(cited, finder, what);
}

// Code often joins a host to a path.
Result<Check> check_url(const Cited& cited, Finder& finder) {
  const std::string& url = cited.citation.value();
  if (const auto place = TRIPOD_TRY(finder.find_text(url))) return found_at(*place);
  static const RE2 kParts(R"([^/]*//(?:[^/@]*@)?([^/:?#]*)[^/?#]*/?([^?#]*).*)");
  std::string host;
  std::string path;
  RE2::FullMatch(url, kParts, &host, &path);
  const auto place = TRIPOD_TRY(finder.find_text(host, /*is_word=*/true));
  if (!place) return not_found(cited, finder, "host " + host);
  Check check = found_at(*place);
  if (path.empty() || TRIPOD_TRY(finder.find_text(path))) return check;
  check.result = Citation::unchecked;
  check.detail = fmt::format("its host is {}, but its path is nowhere in one piece", place->where);
  return check;
}

bool names(std::string_view full, std::string_view cited) {
  return !full.empty() && (full == cited || agents::last_part(full) == cited);
}

// Where the manifest has it, other than as a permission that is requested.
std::string declaration_of(const std::string& name, const pb::App& app) {
  const auto is_named = [&name](const std::string& full) { return names(full, name); };
  if (app.package() == name) return "the app's package";
  if (std::ranges::any_of(app.defined_permissions(), is_named)) return "defined by the manifest";
  for (const pb::Component& component : app.components()) {
    if (is_named(component.permission())) return "guards " + component.name();
    for (const pb::IntentFilter& filter : component.filters()) {
      if (std::ranges::any_of(filter.actions(), is_named) ||
          std::ranges::any_of(filter.categories(), is_named)) {
        return "in an intent filter of " + component.name();
      }
    }
  }
  return "";
}

Result<Check> check_name(const Cited& cited, Finder& finder) {
  const std::string& name = cited.citation.value();
  const std::optional<Check> code = TRIPOD_TRY(find_code(name, finder));
  if (code && code->result == Citation::holds) return *code;
  for (const pb::Bundle* part : rules::with_children(finder.bundle())) {
    if (const std::string where = declaration_of(name, part->app()); !where.empty()) {
      return holds(where);
    }
  }
  if (const auto place = TRIPOD_TRY(finder.find_text(name, /*is_word=*/true))) {
    return found_at(*place);
  }
  if (code) return *code;
  // The compiler puts a constant's value in its place.
  static const RE2 kConstant(R"((.*\.)?[A-Z][A-Z0-9_]+)");
  if (RE2::FullMatch(name, kConstant))
    return unchecked("a constant, whose name code does not keep");
  return not_found(cited, finder,
                   cited.citation.kind() == Citation::class_name ? "such class"
                   : cited.citation.kind() == Citation::method   ? "such method or field"
                                                                 : "code or string of that name");
}

Result<Check> check_permission(const Cited& cited, const Grounds& grounds) {
  const std::string& name = cited.citation.value();
  const pb::Bundle& bundle = grounds.finder.bundle();
  for (const pb::Bundle* part : rules::with_children(bundle)) {
    for (const std::string& permission : part->app().permissions()) {
      if (names(permission, name)) {
        return holds("requested by " + (part == &bundle ? "the manifest" : part->origin()));
      }
    }
    if (const std::string where = declaration_of(name, part->app()); !where.empty()) {
      return holds(where);
    }
  }
  const bool is_permission =
      name.find('.') != name.npos || grounds.known.permissions.contains(name);
  if (!is_permission) {
    const auto place = TRIPOD_TRY(grounds.finder.find_text(name));
    if (place) return found_at(*place);
    if (!cited.is_certain) return unchecked("perhaps a constant, whose name code does not keep");
  }
  if (bundle.app().package().empty()) return unchecked("the sample has no manifest");
  return wrong("the manifest does not request it");
}

Result<Check> check_hash(const Cited& cited, Finder& finder) {
  const std::string hash = lower_case(cited.citation.value());
  for (const pb::Bundle* part : rules::with_children(finder.bundle())) {
    const pb::Sample& file = part->sample();
    if (hash == file.sha256() || hash == file.sha1() || hash == file.md5()) {
      return holds(part->origin().empty() ? "of the sample" : "of " + part->origin());
    }
    for (const pb::Signer& signer : part->signers()) {
      if (hash == signer.sha256() || hash == signer.sha1()) return holds("of a signer");
    }
  }
  if (const auto place = TRIPOD_TRY(finder.find_text(hash))) return found_at(*place);
  return unchecked("of another file");
}

Result<Check> check_file(const Cited& cited, Finder& finder) {
  if (const auto entry = TRIPOD_TRY(finder.find_file(cited.citation.value()))) {
    return holds("the entry " + *entry);
  }
  return check_text(cited, finder, "entry or string of that name");
}

// The best that the sample shows of the technique's mechanism.
pb::Evidence best_use(const pb::TechniqueEntry& entry, const Finder& finder) {
  const auto worth = [&](const pb::Evidence& use) {
    return std::tuple(std::min(use.grade(), entry.minimum()),
                      !use.method().empty() && finder.is_own(use.method()), use.grade());
  };
  const auto shows = [&entry](const std::string& capability) {
    return std::ranges::count(entry.shown_by(), capability) > 0;
  };
  pb::Evidence best;
  for (const pb::Bundle* part : rules::with_children(finder.bundle())) {
    const auto consider = [&](pb::Evidence evidence) {
      evidence.set_origin(part->origin());
      if (worth(evidence) > worth(best)) best = std::move(evidence);
    };
    for (const pb::Flow& flow : part->flows()) {
      if (shows(flow.from()) || shows(flow.to())) consider(rules::cite(flow, nullptr));
    }
    const pb::Route loaded;
    for (const pb::MethodFacts& method : part->methods()) {
      const pb::Route* route = !method.routes().empty()        ? &method.routes(0)
                               : rules::can_run(method, *part) ? &loaded
                                                               : nullptr;
      for (const rules::Use& use : rules::uses_in(method)) {
        if (shows(use.capability())) consider(rules::cite(use.at(), use.capability(), route));
      }
    }
  }
  return best;
}

// The name of another technique that stands beside the id, where its own does not.
std::string other_name(const Cited& cited, const pb::TechniqueEntry& entry,
                       const knowledge::Techniques& techniques) {
  const std::string before = lower_case(cited.lead_in);
  const std::string after = lower_case(cited.after);
  const pb::TechniqueEntry* parent = techniques.find(split_once(entry.id(), ".").first);
  for (const pb::TechniqueEntry* own : {&entry, parent}) {
    if (own == nullptr) continue;
    const std::string name = lower_case(split_once(own->name(), ": ").second.empty()
                                            ? own->name()
                                            : split_once(own->name(), ": ").second);
    if ((before + after).find(name) != std::string::npos) return "";
  }
  const std::size_t start =
      std::min(after.find_first_not_of(" `|:-()\xe2\x80\x93\x94"), after.size());
  for (const pb::TechniqueEntry& other : techniques.entries()) {
    const std::string name = lower_case(other.name());
    if (after.substr(start).starts_with(name) || before.ends_with(name + " (")) return other.name();
  }
  return "";
}

Check check_technique(const Cited& cited, const Grounds& grounds) {
  const knowledge::Techniques& techniques = grounds.techniques;
  const pb::Bundle& bundle = grounds.finder.bundle();
  const std::string& id = cited.citation.value();
  const pb::TechniqueEntry* entry = techniques.find(techniques.current_id(id));
  const bool is_app = !is_native(bundle.sample());
  if (entry == nullptr && !is_app) {
    return unchecked("not among the Enterprise techniques that Tripod knows");
  }
  if (entry == nullptr || (is_app && techniques.cite(*entry).enterprise())) {
    return wrong(fmt::format("not a live Android technique in ATT&CK Mobile {}",
                             techniques.attack_version()));
  }
  const std::string name =
      entry->id() == id ? entry->name() : fmt::format("now {} {}", entry->id(), entry->name());
  if (const std::string other = other_name(cited, *entry, techniques);
      !other.empty() && entry->id() == id) {
    return wrong(fmt::format("that is {}, and not {}", name, other));
  }
  if (entry->shown_by().empty()) return holds(name + "; no API marks it");
  const pb::Evidence best = best_use(*entry, grounds.finder);
  if (best.grade() == pb::Evidence::no_grade) {
    return not_found(
        cited, grounds.finder,
        fmt::format("code for {}, which needs {}", name, fmt::join(entry->shown_by(), " or ")));
  }
  Check check = holds(fmt::format("{}; shown in {}", name, best.method()));
  if (best.grade() < entry->minimum()) {
    check = unchecked(fmt::format("{} needs evidence of grade '{}', and the best is '{}'", name,
                                  pb::Evidence::Grade_Name(entry->minimum()),
                                  pb::Evidence::Grade_Name(best.grade())));
  }
  check.evidence.push_back(best);
  return check;
}

}  // namespace

Check not_found(const Cited& cited, const Finder& finder, std::string_view what) {
  const std::string missing = fmt::format("the sample has no {}", what);
  if (!cited.is_certain) return unchecked(missing + ", but it may not be meant as one");
  const std::string blind_spot = finder.blind_spot();
  return blind_spot.empty() ? wrong(missing) : unchecked("not found, but " + blind_spot);
}

Result<Check> check_named(const Cited& cited, const Grounds& grounds) {
  switch (cited.citation.kind()) {
    case Citation::text:
      // A name in quotation marks is still a name.
      if (cited.citation.value().find(' ') == std::string::npos) {
        const auto code = TRIPOD_TRY(find_code(cited.citation.value(), grounds.finder));
        if (code && code->result == Citation::holds) return *code;
      }
      return check_text(cited, grounds.finder, "such string");
    case Citation::host:
      return check_text(cited, grounds.finder, "such host");
    case Citation::url:
      return check_url(cited, grounds.finder);
    case Citation::permission:
      return check_permission(cited, grounds);
    case Citation::technique:
      return check_technique(cited, grounds);
    case Citation::hash:
      return check_hash(cited, grounds.finder);
    case Citation::file:
      return check_file(cited, grounds.finder);
    default:
      return check_name(cited, grounds.finder);
  }
}

}  // namespace tripod::audit
