// MISP's core format: an event for each sample, unpublished and for the importer's own
// organisation.
#include <fmt/core.h>

#include <ctime>
#include <set>
#include <utility>

#include "base/text.h"
#include "render/document.h"
#include "render/exchange.h"

namespace tripod::render {
namespace {

constexpr std::size_t kMaxInfoBytes = 250;
constexpr std::string_view kPayload = "Payload delivery";
constexpr std::string_view kNetwork = "Network activity";

struct Attribute {
  std::string_view category;
  std::string type;
  std::string value;
  std::string comment;
  bool to_ids = false;
};

Attribute attribute_of(const pb::Indicator& indicator) {
  const std::string& type = indicator.type();
  const std::string& value = indicator.value();
  if (type == "url" || type == "webhook") return {kNetwork, "url", value};
  if (type == "domain") return {kNetwork, "domain", value};
  if (type == "ip") return {kNetwork, "ip-dst", value};
  if (type == "endpoint") {
    const std::string_view host = host_of(value);
    return {kNetwork, is_ip_address(host) ? "ip-dst|port" : "hostname|port",
            fmt::format("{}|{}", host, value.substr(value.rfind(':') + 1))};
  }
  if (type == "phone") return {"Other", "phone-number", value};
  if (type != "wallet") return {kNetwork, "text", value};
  const bool bitcoin = value.starts_with('1') || value.starts_with('3') || value.starts_with("bc1");
  return {"Financial fraud", bitcoin ? "btc" : "text", value};
}

std::vector<Attribute> attributes_of(const pb::Report& report) {
  const pb::Sample& sample = report.sample();
  // No sensor is told to act on what no person has confirmed.
  const bool confirmed = report.case_record().verdict().label() == pb::Verdict::malicious;
  std::vector<Attribute> attributes = {{kPayload, "sha256", sample.sha256(), "", confirmed},
                                       {kPayload, "sha1", sample.sha1()},
                                       {kPayload, "md5", sample.md5()},
                                       {kPayload, "filename", file_name(report)},
                                       {kPayload, "mobile-application-id", report.app().package()}};
  for (const pb::Signer& signer : report.signers()) {
    attributes.push_back(
        {kPayload, "x509-fingerprint-sha256", signer.sha256(),
         join({signer.verified() ? "Verified signer" : "Only claimed", test_key(signer)}, ". ")});
  }
  for (const pb::Child& child : report.children()) {
    attributes.push_back({"Artifacts dropped", "sha256", child.sample().sha256(), child.origin()});
  }
  for (const pb::Indicator& indicator : report.indicators()) {
    if (const pb::Finding* finding = finding_that_uses(report, indicator)) {
      attributes.emplace_back(attribute_of(indicator)).comment = finding->title();
    }
  }
  for (const std::string& line : outline(report)) {
    attributes.push_back({"External analysis", "comment", defang_urls(line)});
  }
  return attributes;
}

std::string tags_of(const pb::Report& report) {
  std::vector<std::string> tags;
  const auto add = [&](const std::string& name) {
    tags.push_back(object({{"name", shown(name)}}));
  };
  add(around("tripod:verdict=\"", pb::Verdict::Label_Name(report.verdict().label()), "\""));
  add(around("tripod:category=\"", report.verdict().category(), "\""));
  if (report.case_record().has_verdict()) add("tripod:decided-by=\"analyst\"");
  for (const auto& [technique, findings] : attributed_techniques(report)) {
    add(fmt::format("misp-galaxy:mitre-attack-pattern=\"{} - {}\"", technique->name(),
                    technique->id()));
  }
  for (const std::string& tag : report.case_record().tags()) add(tag);
  return array(tags);
}

std::string unix_time(const std::string& time) {
  std::tm parts{};
  const bool read = strptime(time.c_str(), "%Y-%m-%dT%H:%M:%S", &parts) != nullptr;
  return exact(std::to_string(read ? timegm(&parts) : 0));
}

std::string event(const pb::Report& report) {
  const std::string& sha256 = report.sample().sha256();
  const std::string changed = unix_time(last_changed(report));
  std::vector<std::string> attributes;
  std::set<std::string> seen;
  for (const Attribute& attribute : attributes_of(report)) {
    const std::string key =
        fmt::format("attribute/{}/{}/{}", sha256, attribute.type, attribute.value);
    if (attribute.value.empty() || !seen.insert(key).second) continue;
    attributes.push_back(
        object({{"uuid", exact(stable_uuid(key))},
                {"category", exact(attribute.category)},
                {"type", exact(attribute.type)},
                {"value", exact(printable(attribute.value))},
                {"comment", shown(attribute.comment)},
                {"to_ids", attribute.to_ids ? "true" : "false"},
                {"disable_correlation", attribute.type == "comment" ? "true" : "false"},
                {"distribution", exact("5")},  // As the event's.
                {"timestamp", changed}}));
  }
  const pb::Verdict::Label label = report.verdict().label();
  const char* threat = label == pb::Verdict::malicious    ? "1"
                       : label == pb::Verdict::suspicious ? "2"
                       : label == pb::Verdict::benign     ? "3"
                                                          : "4";
  const std::string info = shorten(printable(defang_urls(headline(report))), kMaxInfoBytes);
  return object(
      {{"Event", object({{"uuid", exact(stable_uuid("event/" + sha256))},
                         {"info", exact(info)},
                         {"date", exact(first_seen(report).substr(0, 10))},
                         {"timestamp", changed},
                         {"publish_timestamp", exact("0")},
                         {"published", "false"},
                         {"distribution", exact("0")},
                         {"threat_level_id", exact(threat)},
                         {"analysis", exact(standing(report.analysis()).empty() ? "2" : "1")},
                         {"attribute_count", exact(std::to_string(attributes.size()))},
                         {"Attribute", array(attributes)},
                         {"Tag", tags_of(report)}})}});
}

// A lone event stands alone, as MISP's API takes it. Several are in the list that MISP exports.
class Misp : public Document {
 public:
  explicit Misp(bool always_list) : always_list_(always_list) {}

  std::string add(const pb::Report& report) override {
    const std::string before = std::exchange(held_, event(report));
    if (before.empty()) return "";
    return (std::exchange(listing_, true) ? "" : kOpening) + before + ",\n";
  }

  std::string finish() override {
    if (!listing_ && !always_list_ && !held_.empty()) return held_ + "\n";
    return (listing_ ? "" : kOpening) + held_ + "\n]}\n";
  }

 private:
  static constexpr const char* kOpening = "{\"response\":[\n";

  bool always_list_;
  bool listing_ = false;
  std::string held_;
};

}  // namespace

std::unique_ptr<Document> make_misp(const Sources& sources) {
  return std::make_unique<Misp>(sources.digest != nullptr);
}

}  // namespace tripod::render
