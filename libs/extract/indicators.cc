#include "extract/indicators.h"

#include <algorithm>

#include "base/class_names.h"
#include "extract/indicators/mentions.h"
#include "extract/indicators/usage.h"

namespace tripod::extract {
namespace {

using Condition = Mention::Condition;
using program::Site;

// Of one string: more tell a reader nothing, and a list of hosts would be copied for each.
constexpr std::size_t kMaxUses = 16;
constexpr std::size_t kMaxTries = 256;
// A parser loads a standard's URL in hundreds of places, and a page there is nobody's server.
constexpr std::size_t kMaxTriesOfStandard = 4;

bool is_met(Condition condition, const Usage& usage) {
  if (condition == Condition::kConnected) return usage.connected;
  if (condition == Condition::kSent) return usage.sent;
  if (condition == Condition::kDialled) return usage.dialled;
  return condition == Condition::kNone || usage.other || !usage.named;
}

class Collector {
 public:
  explicit Collector(const program::Hierarchy& hierarchy)
      : program_(hierarchy.program()), usages_(hierarchy) {
    const auto mentions = [&](std::string_view text) {
      return static_cast<bool>(program_.find_string(text));
    };
    can_dial_ = mentions("sendTextMessage") || mentions("sendMultipartTextMessage") ||
                mentions("sendDataMessage") || mentions("sendUssdRequest") || mentions("tel:") ||
                mentions("sms:") || mentions("smsto:");
  }

  void scan(std::string_view text, std::span<const Site> sites) {
    std::vector<Mention> mentions = find_mentions(text);
    if (!can_dial_) {
      std::erase_if(mentions,
                    [](const Mention& one) { return one.condition == Condition::kDialled; });
    }
    if (mentions.empty()) return;
    const bool needs_no_sink = std::ranges::all_of(mentions, [](const Mention& one) {
      return !one.type.empty() && one.condition <= Condition::kNotOnlyNamed;
    });
    const Mention& first = mentions.front();
    const bool is_standard = mentions.size() == 1 && first.type == "url" &&
                             first.condition == Condition::kConnected && first.host->is_public();
    const std::size_t tries = is_standard ? kMaxTriesOfStandard : kMaxTries;
    std::size_t uses = 0;
    const std::size_t most = mentions.size() > kMaxUses ? 1 : kMaxUses;
    for (const Site site : sites.first(std::min(sites.size(), tries))) {
      const Usage usage =
          usages_.find(site.method, site.offset, needs_no_sink && !is_in_xml_parser(site));
      const std::size_t before = found_.size();
      for (const Mention& mention : mentions) {
        const bool may_be_feature = mention.type == "url" && is_in_xml_parser(site);
        if (is_met(may_be_feature ? Condition::kConnected : mention.condition, usage))
          add(mention, usage, site);
      }
      if (found_.size() > before && ++uses == most) break;
    }
  }

  std::vector<IndicatorUse> finish(Notes& notes) && {
    if (usages_.is_exhausted()) {
      notes.gap("indicators", "",
                "ran out of budget to follow ambiguous hosts and numbers to their uses");
    }
    const auto key = [](const IndicatorUse& use) {
      return std::tie(use.type, use.value, use.method, use.offset);
    };
    std::ranges::sort(found_, {}, key);
    found_.erase(std::ranges::unique(found_, {}, key).begin(), found_.end());
    return std::move(found_);
  }

 private:
  // SAX names a parser's features and properties by URLs.
  bool is_in_xml_parser(Site site) const {
    const program::Class& owner = *program_.find_class(program_.method(site.method).owner);
    return std::ranges::any_of(owner.interfaces, [&](program::TypeId type) {
      return program_.descriptor(type) == "Lorg/xml/sax/XMLReader;";
    });
  }

  // Whether a dotted name is one of the app's packages, or holds one.
  bool is_package(std::string name) {
    if (packages_.empty()) {
      for (const program::Class& defined : program_.classes()) {
        const std::string_view package = program::package_of(program_.descriptor(defined.type));
        if (packages_.empty() || packages_.back() != package) packages_.push_back(package);
      }
      std::ranges::sort(packages_);
    }
    name = std::string(program::package_of(descriptor_of(name + ".")));
    const auto found = std::ranges::lower_bound(packages_, std::string_view(name));
    return found != packages_.end() && found->starts_with(name);
  }

  void add(const Mention& mention, const Usage& usage, Site site) {
    const auto add_one = [&](std::string_view type, const std::string& value) {
      found_.push_back({std::string(type), value, site.method, site.offset});
    };
    const bool is_bare = mention.type.empty();
    if (!is_bare) add_one(mention.type, mention.value);
    if (!mention.host || !mention.host->is_public()) return;
    Host host = *mention.host;
    const bool is_domain = host.kind == Host::Kind::kDomain;
    if (is_bare && is_domain && !usage.connected && is_package(host.name)) return;
    add_one(is_domain ? "domain" : "ip", host.name);
    if (host.port == 0) host.port = usage.port;
    if (is_bare && host.port != 0) add_one("endpoint", host.endpoint());
  }

  const program::Program& program_;
  UsageFinder usages_;
  bool can_dial_ = false;
  std::vector<std::string_view> packages_;
  std::vector<IndicatorUse> found_;
};

}  // namespace

std::vector<IndicatorUse> find_indicators(const program::Hierarchy& hierarchy,
                                          const flow::DecodedStrings& decoded,
                                          std::span<const LoadedString> loaded, Notes& notes,
                                          const std::function<bool(program::MethodId)>& matters) {
  const program::Program& program = hierarchy.program();
  Collector collector(hierarchy);
  const auto scan_one = [&](const auto& string) {
    const Site site{string.method, string.offset};
    collector.scan(string.text, {&site, 1});
  };
  // Hidden strings come first, so that the budget for following uses cannot run out before them.
  std::ranges::for_each(decoded.all(), scan_one);
  for (program::StringId id{0}; id.value < program.string_count(); ++id.value) {
    const auto counts = [&](Site site) { return !matters || matters(site.method); };
    if (std::ranges::any_of(program.sites(id), counts))
      collector.scan(program.text(id), program.sites(id));
  }
  std::ranges::for_each(loaded, scan_one);
  return std::move(collector).finish(notes);
}

}  // namespace tripod::extract
