// What a report says of itself, worded once for the terminal, Markdown and HTML.
#pragma once

#include <string>
#include <vector>

#include "render/words.h"

namespace tripod::render {

// One with no value is not shown.
struct Fact {
  std::string name;
  std::string value;
  bool is_code = false;
};
using Facts = std::vector<Fact>;

inline bool alerts(pb::Verdict::Label label) { return label >= pb::Verdict::suspicious; }

// The verdict that Tripod came to, whether or not an analyst has overruled it.
const pb::Verdict& own_verdict(const pb::Report& report);

// The app's label, or else the best other name for it.
std::string app_name(const pb::Report& report);
// The name under which the sample last arrived, without its folders.
std::string file_name(const pb::Report& report);

// "malicious (spyware): Notes (com.example.notes) 1.2".
std::string headline(const pb::Report& report);
// Nothing if it only repeats the reason. Under an analyst's verdict, it says whose view it is.
std::string summary_of(const pb::Report& report);
// "No model looked at 2 of 9 leads", or nothing.
std::string unread_leads(const pb::Report& report, bool with_titles);

// "Rules only: no model took part".
std::string who_judged(const pb::Report& report);
// "rules", "policy" or "model": whose opinion the label follows, if they differ and no analyst has
// ruled. Otherwise nothing.
std::string decider(const pb::Report& report);
// "suspicious from 30, malicious from 120".
std::string thresholds(const pb::Verdict& verdict);
// "ana, 2030-06-30 08:00 UTC: Tripod said suspicious", or nothing if no analyst has ruled.
std::string ruling(const pb::Report& report);

// Who judged, and the three opinions.
Facts verdict_facts(const pb::Report& report);
// The file, its hashes, the versions, and how much code it holds.
Facts sample_facts(const pb::Report& report);
std::string permissions(const pb::App& app);

// "48 of 96 points".
std::string share(const pb::Finding& finding, std::uint32_t score);
// "accepted by verifier".
std::string describe(const pb::Review& review);
// "T1636.004 SMS Messages".
std::string describe(const pb::Technique& technique);
// A finding's techniques with their ATT&CK version. Empty if it has none.
std::string techniques_of(const pb::Finding& finding);

// Who proposed a finding, on what question, and each review.
Facts provenance(const pb::Finding& finding);
// All that stands beside a finding's title, summary and evidence.
Facts finding_facts(const pb::Finding& finding, std::uint32_t score);
Facts allowance_facts(const pb::Allowance& allowance);

// A technique, and the findings that show it by their places in the report.
struct Attributed {
  const pb::Technique* technique;
  std::vector<int> findings;
};
// By id. There are none unless the label that readers see, which may be an analyst's, is an alert.
std::vector<Attributed> attributed_techniques(const pb::Report& report);

// The first finding above info whose cited code holds `indicator`, or null. Only those are
// exported: the rest of an app's strings name honest hosts more often than not.
const pb::Finding* finding_that_uses(const pb::Report& report, const pb::Indicator& indicator);

}  // namespace tripod::render
