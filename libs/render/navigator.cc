// One ATT&CK Navigator layer, in format 4.5. A technique's score is how many samples show it.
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
    attack_ = std::max(attack_, report.versions().attack());
    for (const auto& [technique, findings] : attributed_techniques(report)) {
      Tally& tally = tallies_[technique->id()];
      most_ = std::max(most_, ++tally.samples);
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
    std::vector<std::string> techniques;
    for (const auto& [id, tally] : tallies_) {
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
                {"versions", object({{"attack", exact(split_once(attack_, ".").first)},
                                     {"navigator", exact("5.2.0")},
                                     {"layer", exact("4.5")}})},
                {"domain", exact("mobile-attack")},
                {"description", shown(fmt::format("Made by Tripod from {}. A technique's score is "
                                                  "how many of those that alert show it.",
                                                  count(samples, "sample")))},
                {"filters", object({{"platforms", array({exact("Android")})}})},
                {"sorting", "3"},
                {"layout", object({{"layout", exact("side")},
                                   {"showID", "true"},
                                   {"expandedSubtechniques", exact("annotated")}})},
                {"gradient", object({{"colors", array({exact("#ffe9c7"), exact("#f0616a")})},
                                     {"minValue", "0"},
                                     {"maxValue", std::to_string(most_)}})},
                {"techniques", "[" + join(techniques, ",") + "]"}}) +
           "\n";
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

  const pb::Digest* digest_;
  std::map<std::string, Tally> tallies_;
  std::uint64_t samples_ = 0;
  std::uint64_t most_ = 1;
  std::string first_;
  std::string attack_;
};

}  // namespace

std::unique_ptr<Document> make_navigator(const Sources& sources) {
  return std::make_unique<Navigator>(sources.digest);
}

}  // namespace tripod::render
