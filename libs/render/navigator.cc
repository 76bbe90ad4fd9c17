// An ATT&CK Navigator layer, in format 4.5. A technique's score is how many samples show it. A
// layer has one domain, so the techniques of both apps and stand-alone binaries make a list of two.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/split.h"
#include "proto/batch.pb.h"
#include "render/document.h"
#include "render/exchange.h"

namespace tripod::render {
namespace {

constexpr std::size_t kMaxExamples = 10;

class Navigator : public Document {
 public:
  explicit Navigator(const pb::Digest* digest) : digest_(digest) {}

  std::string add(const pb::Report& report) override {
    if (++samples_ == 1) first_ = headline(report);
    mobile_.attack = std::max(mobile_.attack, report.versions().attack());
    for (const auto& [technique, findings] : attributed_techniques(report)) {
      Domain& domain = technique->enterprise() ? enterprise_ : mobile_;
      Tally& tally = domain.tallies[technique->id()];
      domain.most = std::max(domain.most, ++tally.samples);
      domain.attack = std::max(domain.attack, technique->attack_version());
      for (const int finding : findings) {
        if (tally.titles.size() < kMaxExamples)
          tally.titles.insert(report.findings(finding).title());
      }
      if (tally.examples.size() == kMaxExamples) continue;
      tally.examples.push_back(
          object({{"name", shown(app_name(report))}, {"value", exact(report.sample().sha256())}}));
    }
    return "";
  }

  std::string finish() override {
    if (enterprise_.tallies.empty()) return layer(mobile_) + "\n";
    if (mobile_.tallies.empty()) return layer(enterprise_) + "\n";
    return array({layer(mobile_), layer(enterprise_)}) + "\n";
  }

  int reports_wanted(const pb::Digest& digest) const override {
    return static_cast<int>(
        std::ranges::count_if(digest.samples(), alerts, &pb::Digest::Entry::label));
  }

 private:
  struct Tally {
    std::uint64_t samples = 0;
    std::set<std::string> titles;
    std::vector<std::string> examples;
  };

  struct Domain {
    std::string_view name;
    std::string_view platform;  // Empty for all.
    std::string attack;
    std::map<std::string, Tally> tallies;
    std::uint64_t most = 1;
  };

  std::string layer(const Domain& domain) const {
    std::vector<std::string> techniques;
    techniques.reserve(domain.tallies.size());
    for (const auto& [id, tally] : domain.tallies) {
      techniques.push_back(object(
          {{"techniqueID", exact(id)},
           {"score", std::to_string(tally.samples)},
           {"comment", shown(join(std::vector(tally.titles.begin(), tally.titles.end()), "; "))},
           {"metadata", array(tally.examples)}}));
    }
    const std::uint64_t samples = digest_ == nullptr ? samples_ : digest_->counts().analysed();
    const std::string name = digest_ != nullptr ? "Batch " + digest_->batch().name()
                             : samples == 1     ? first_
                                                : count(samples, "sample");
    return object(
        {{"name", shown(name)},
         {"versions", object({{"attack", exact(split_once(domain.attack, ".").first)},
                              {"navigator", exact("5.2.0")},
                              {"layer", exact("4.5")}})},
         {"domain", exact(domain.name)},
         {"description", shown(fmt::format("Made by Tripod from {}. A technique's score is "
                                           "how many of those that alert show it.",
                                           count(samples, "sample")))},
         {"filters", object({{"platforms", array({exact(domain.platform)})}})},
         {"sorting", "3"},
         {"layout", object({{"layout", exact("side")},
                            {"showID", "true"},
                            {"expandedSubtechniques", exact("annotated")}})},
         {"gradient", object({{"colors", array({exact("#ffe9c7"), exact("#f0616a")})},
                              {"minValue", "0"},
                              {"maxValue", std::to_string(domain.most)}})},
         {"techniques", "[" + join(techniques, ",") + "]"}});
  }

  const pb::Digest* digest_;
  Domain mobile_{"mobile-attack", "Android"};
  Domain enterprise_{"enterprise-attack"};
  std::uint64_t samples_ = 0;
  std::string first_;
};

}  // namespace

std::unique_ptr<Document> make_navigator(const Sources& sources) {
  return std::make_unique<Navigator>(sources.digest);
}

}  // namespace tripod::render
