// One STIX 2.1 bundle. Each sample gives a file and a malware-analysis, and an alert also gives
// malware, the attack patterns that it uses, and indicators.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "render/document.h"
#include "render/exchange.h"
#include "render/paths.h"

namespace tripod::render {
namespace {

// For the objects that belong to no sample, and so have no time of their own.
constexpr std::string_view kAlways = "2025-01-01T00:00:00.000Z";

struct Observable {
  std::string type;
  std::string value;
};

// Its type is empty if STIX has none for it.
Observable observable_of(const pb::Indicator& indicator) {
  const std::string& type = indicator.type();
  if (type == "url" || type == "webhook") {
    return {"url", percent_encoded(indicator.value(), "-._~:/?#[]@!$&'()*+,;=%")};
  }
  if (type != "domain" && type != "ip" && type != "endpoint") return {};
  const std::string host(type == "endpoint" ? host_of(indicator.value()) : indicator.value());
  if (!is_ip_address(host)) return {"domain-name", printable(host)};
  return {host.find(':') == std::string::npos ? "ipv4-addr" : "ipv6-addr", host};
}

std::string pattern(std::string_view path, std::string_view value) {
  std::string quoted;
  for (const char c : value) quoted.append(c == '\'' || c == '\\' ? "\\" : "").push_back(c);
  return exact(fmt::format("[{} = '{}']", path, quoted));
}

class Stix : public Document {
 public:
  std::string add(const pb::Report& report) override {
    start();
    created_ = first_seen(report);
    modified_ = last_changed(report);
    const std::string file = add_file(report);
    std::vector<std::string> observed;
    const std::string malware =
        alerts(report.verdict().label()) ? add_malware(report, file, observed) : "";
    const std::string analysis = add_analysis(report, file, observed);
    if (!malware.empty()) relate(analysis, "static-analysis-of", malware);
    add_note(report, {analysis, malware});
    return take();
  }

  std::string finish() override {
    start();
    const std::string last = take();
    return fmt::format("{}\n],\"id\":\"bundle--{}\"}}\n", last, stable_uuid(content_.finish()));
  }

 private:
  void start() {
    if (!author_.empty()) return;
    out_ = R"({"type":"bundle","objects":[)";
    author_ = add_timeless("identity", "",
                           {{"name", exact("Tripod")}, {"identity_class", exact("system")}});
  }

  std::string take() {
    content_.add(as_bytes(out_));
    return std::exchange(out_, "");
  }

  // This and each function that ends in it return the object's id, as JSON.
  std::string add_object(std::string_view type, const std::string& uuid, Members members,
                         bool may_repeat) {
    std::string id = exact(fmt::format("{}--{}", type, uuid));
    if (may_repeat && !written_.insert(uuid).second) return id;
    members.insert(members.begin(),
                   {{"type", exact(type)}, {"spec_version", exact("2.1")}, {"id", id}});
    out_ += (author_.empty() ? "\n" : ",\n") + object(members);
    return id;
  }

  std::string add_timeless(std::string_view type, const std::string& key, Members members) {
    members.insert(members.begin(), {{"created", exact(kAlways)}, {"modified", exact(kAlways)}});
    return add_object(type, stable_uuid(fmt::format("{}/{}", type, key)), std::move(members), true);
  }

  // A new `modified` under the same id is a new version, which replaces the old in an importer.
  std::string add_dated(std::string_view type, const std::string& key, Members members) {
    members.insert(members.begin(), {{"created_by_ref", author_},
                                     {"created", exact(created_)},
                                     {"modified", exact(modified_)}});
    return add_object(type, stable_uuid(fmt::format("{}/{}", type, key)), std::move(members),
                      false);
  }

  void relate(const std::string& source, std::string_view how, const std::string& target) {
    add_dated("relationship", source + target,
              {{"relationship_type", exact(how)}, {"source_ref", source}, {"target_ref", target}});
  }

  std::string add_file(const pb::Report& report) {
    const pb::Sample& sample = report.sample();
    const std::string name = exact(printable(file_name(report)));
    const std::string sha256 = exact(sample.sha256());
    // The specification takes the MD5 for the id if there is one, but two samples can be made to
    // share that, and one would then be lost. So there is none, and the SHA-256 is taken.
    const std::string hashes = object({{"SHA-256", sha256}});
    return add_object("file", observable_uuid(object({{"hashes", hashes}, {"name", name}})),
                      {{"hashes", hashes}, {"size", std::to_string(sample.size())}, {"name", name}},
                      false);
  }

  std::string add_analysis(const pb::Report& report, const std::string& file,
                           const std::vector<std::string>& observed) {
    const pb::Versions& versions = report.versions();
    std::vector<std::string> labels;
    for (const std::string& tag : report.case_record().tags()) labels.push_back(shown(tag));
    if (report.case_record().has_verdict()) labels.push_back(exact("verdict-by-analyst"));
    labels.push_back(exact(standing(report.analysis())));
    return add_dated("malware-analysis", report.sample().sha256(),
                     {{"product", exact("tripod")},
                      {"version", exact(TRIPOD_VERSION)},
                      {"analysis_engine_version", exact(versions.extractor())},
                      {"analysis_definition_version", exact(versions.rules())},
                      {"configuration_version", exact(versions.policy())},
                      {"submitted", exact(created_)},
                      {"result", exact(pb::Verdict::Label_Name(report.verdict().label()))},
                      {"result_name", shown(report.verdict().category())},
                      {"sample_ref", file},
                      {"analysis_sco_refs", array(observed)},
                      {"labels", array(labels)}});
  }

  std::string add_malware(const pb::Report& report, const std::string& file,
                          std::vector<std::string>& observed) {
    const pb::Verdict& verdict = report.verdict();
    const std::string& category = verdict.category();
    const std::string title = app_title(report.app());
    std::string malware =
        add_dated("malware", report.sample().sha256(),
                  {{"name", shown(title.empty() ? app_name(report) : title)},
                   {"description", shown(verdict.reason())},
                   {"is_family", "false"},
                   {"malware_types", array({shown(category == "banker" ? "trojan"
                                                  : category.empty()   ? "unknown"
                                                                       : category)})},
                   {"labels", array({exact(pb::Verdict::Label_Name(verdict.label()))})},
                   {"sample_refs", array({file})}});
    for (const Attributed& entry : attributed_techniques(report)) {
      relate(malware, "uses", add_technique(*entry.technique));
    }
    add_indicator(report, malware, "File " + report.sample().sha256(), verdict.reason(),
                  pattern("file:hashes.'SHA-256'", report.sample().sha256()));
    add_addresses(report, malware, observed);
    return malware;
  }

  std::string add_technique(const pb::Technique& technique) {
    std::vector<std::string> phases;
    for (const std::string& tactic : technique.tactics()) {
      phases.push_back(
          object({{"kill_chain_name",
                   exact(technique.enterprise() ? "mitre-attack" : "mitre-mobile-attack")},
                  {"phase_name", exact(tactic)}}));
    }
    std::string page = technique.id();
    std::ranges::replace(page, '.', '/');
    return add_timeless(
        "attack-pattern", technique.id() + "/" + technique.attack_version(),
        {{"name", shown(technique.name())},
         {"kill_chain_phases", array(phases)},
         {"external_references",
          array({object({{"source_name", exact("mitre-attack")},
                         {"external_id", exact(technique.id())},
                         {"url", exact("https://attack.mitre.org/techniques/" + page)}})})}});
  }

  void add_addresses(const pb::Report& report, const std::string& malware,
                     std::vector<std::string>& observed) {
    std::set<std::string_view> hosts_of_urls;
    for (const pb::Indicator& indicator : report.indicators()) {
      if (observable_of(indicator).type == "url") hosts_of_urls.insert(host_of(indicator.value()));
    }
    for (const pb::Indicator& indicator : report.indicators()) {
      const pb::Finding* finding = finding_that_uses(report, indicator);
      const auto [type, value] = observable_of(indicator);
      if (finding == nullptr || type.empty()) continue;
      const Members members = {{"value", exact(value)}};
      const std::string id = add_object(type, observable_uuid(object(members)), members, true);
      if (std::ranges::count(observed, id) > 0) continue;
      observed.push_back(id);
      // A URL may lie on a host that everybody uses, such as a chat service's.
      if (hosts_of_urls.contains(value)) continue;
      add_indicator(report, malware, defang(value), finding->title(),
                    pattern(type + ":value", value));
    }
  }

  void add_indicator(const pb::Report& report, const std::string& malware, const std::string& name,
                     const std::string& why, const std::string& matches) {
    const bool sure = report.verdict().label() == pb::Verdict::malicious;
    const std::string indicator = add_dated(
        "indicator", report.sample().sha256() + matches,
        {{"name", shown(name)},
         {"description", shown(why)},
         {"indicator_types", array({exact(sure ? "malicious-activity" : "anomalous-activity")})},
         {"pattern", matches},
         {"pattern_type", exact("stix")},
         {"valid_from", exact(created_)}});
    relate(indicator, "indicates", malware);
  }

  void add_note(const pb::Report& report, const std::vector<std::string>& about) {
    std::string content;
    for (const std::string& line : outline(report)) content += printable(defang_urls(line)) + "\n";
    add_dated("note", report.sample().sha256(),
              {{"abstract", shown(headline(report))},
               {"content", exact(content)},
               {"object_refs", array(about)}});
  }

  std::string out_;
  Sha256 content_;
  std::string author_;
  std::set<std::string> written_;  // The UUIDs of objects that samples may share.
  // Of the sample in hand.
  std::string created_;
  std::string modified_;
};

}  // namespace

std::unique_ptr<Document> make_stix(const Sources& /*sources*/) { return std::make_unique<Stix>(); }

}  // namespace tripod::render
