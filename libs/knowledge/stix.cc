#include "knowledge/stix.h"

#include <google/protobuf/util/json_util.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/split.h"
#include "base/text.h"
#include "proto/stix.pb.h"

namespace tripod::knowledge {
namespace {

using Object = pb::StixObject;

constexpr std::size_t kMaxLineBytes = 200;

std::string one_line(std::string_view text) { return shorten(printable(text), kMaxLineBytes); }

bool is_live(const Object& object) { return !object.revoked() && !object.x_mitre_deprecated(); }

// Without the names that its subject goes by, which would tie an example to one family.
std::string without_names(std::string text, const Object& subject) {
  std::string names = RE2::QuoteMeta(subject.name());
  for (const std::string& alias : subject.x_mitre_aliases()) names += '|' + RE2::QuoteMeta(alias);
  RE2::GlobalReplace(&text, RE2("\\b(?:" + names + ")\\b", RE2::Quiet), "");
  return text;
}

class Reader {
 public:
  explicit Reader(const pb::StixBundle& bundle) {
    // A bundle may hold several versions of an object.
    for (const Object& object : bundle.objects()) {
      const Object*& kept = objects_[object.id()];
      if (kept == nullptr || kept->modified() < object.modified()) kept = &object;
    }
  }

  pb::TechniqueCatalogue read(std::string_view file_name) {
    for (const auto& [id, object] : objects_) add_technique(*object);
    for (const auto& [id, object] : objects_) add_relationship(*object);
    pb::TechniqueCatalogue catalogue;
    catalogue.set_attack_version(version(file_name));
    for (const auto& [old_id, next] : revoked_by_) {
      const std::string successor = last_successor(next);
      if (live_.contains(old_id) || !live_.contains(successor)) continue;
      live_[successor].add_replaces(old_id);
    }
    for (auto& [id, entry] : live_) *catalogue.add_techniques() = std::move(entry);
    return catalogue;
  }

 private:
  void add_technique(const Object& object) {
    const std::string id = technique_id(object);
    if (id.empty() || object.name().empty() || !is_live(object) ||
        std::ranges::count(object.x_mitre_platforms(), "Android") == 0) {
      return;
    }
    pb::TechniqueEntry entry;
    entry.set_id(id);
    entry.set_name(one_line(object.name()));
    for (const auto& phase : object.kill_chain_phases()) {
      entry.add_tactics(one_line(phase.phase_name()));
    }
    entry.set_description(prose(object.description()));
    const std::string_view paragraph = split_once(entry.description(), "\n").first;
    entry.set_summary(one_line(split_once(paragraph, ". ").first));
    live_[id] = std::move(entry);
  }

  void add_relationship(const Object& object) {
    const auto source = objects_.find(object.source_ref());
    const auto target = objects_.find(object.target_ref());
    if (!is_live(object) || source == objects_.end() || target == objects_.end()) return;
    const std::string id = technique_id(*target->second);
    if (object.relationship_type() == "revoked-by") {
      const std::string old_id = technique_id(*source->second);
      if (!old_id.empty()) revoked_by_[old_id] = id;
    } else if (object.relationship_type() == "uses" && is_live(*target->second) &&
               live_.contains(id) && !object.description().empty()) {
      pb::TechniqueEntry::Example& example = *live_[id].add_examples();
      example.set_text(without_names(prose(object.description()), *source->second));
      if (source->second->type() == "malware") example.set_family(source->first);
    }
  }

  // A successor may itself have been revoked. The count of steps ends a cycle.
  std::string last_successor(std::string id) const {
    for (std::size_t left = revoked_by_.size(); left > 0 && !live_.contains(id); --left) {
      const auto next = revoked_by_.find(id);
      if (next == revoked_by_.end()) break;
      id = next->second;
    }
    return id;
  }

  std::string technique_id(const Object& object) const {
    if (object.type() != "attack-pattern") return {};
    for (const Object::Reference& reference : object.external_references()) {
      if (reference.source_name().starts_with("mitre-") &&
          RE2::FullMatch(reference.external_id(), id_)) {
        return reference.external_id();
      }
    }
    return {};
  }

  std::string prose(std::string markdown) const {
    RE2::GlobalReplace(&markdown, noise_, "");
    RE2::GlobalReplace(&markdown, link_, "\\1");
    return markdown;
  }

  std::string version(std::string_view file_name) const {
    std::string newest;
    for (const auto& [id, object] : objects_) {
      if (object->type() == "x-mitre-collection" && !object->x_mitre_version().empty()) {
        return one_line(object->x_mitre_version());
      }
      newest = std::max(newest, object->modified());
    }
    std::string named;
    if (RE2::PartialMatch(std::string(file_name), R"(attack-v?(\d+\.\d+)\.json$)", &named)) {
      return named;
    }
    return newest.empty() ? "unversioned" : one_line(split_once(newest, "T").first);
  }

  const RE2 id_{R"(T\d{4}(?:\.\d{3})?)"};
  // Citations, code tags, and links to software, groups and campaigns.
  const RE2 noise_{
      R"(\(Citation:[^)]*\)|</?code>|\[[^\]]*\]\([^)]*/(?:software|groups|campaigns)/[^)]*\))"};
  const RE2 link_{R"(\[([^\]]*)\]\([^)]*\))"};
  std::map<std::string, const Object*> objects_;    // By STIX id.
  std::map<std::string, pb::TechniqueEntry> live_;  // By technique id, as is the next.
  std::map<std::string, std::string> revoked_by_;
};

}  // namespace

Result<pb::TechniqueCatalogue> read_stix(std::string_view json, std::string_view file_name) {
  if (json.starts_with("\xef\xbb\xbf")) json.remove_prefix(3);
  pb::StixBundle bundle;
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  const auto parsed = JsonStringToMessage({json.data(), json.size()}, &bundle, options);
  if (!parsed.ok()) {
    const std::string cause(parsed.message());
    return fail("it is not the JSON of a STIX bundle: {}", one_line(split_once(cause, "\n").first));
  }
  if (bundle.type() != "bundle") return fail("it is JSON, but not a STIX bundle");
  pb::TechniqueCatalogue catalogue = Reader(bundle).read(file_name);
  if (catalogue.techniques().empty()) {
    return fail("it holds no live Android technique; use the bundle of ATT&CK Mobile");
  }
  return catalogue;
}

}  // namespace tripod::knowledge
