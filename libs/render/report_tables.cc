#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "render/framework_tables.h"
#include "render/paths.h"
#include "render/table.h"

namespace tripod::render {
namespace {

using Kind = Cell::Kind;

constexpr int kMaxSightings = 20;

Cell prose(std::string text, std::string note) {
  std::erase(text, '\r');
  return {.kind = Kind::kProse, .text = std::move(text), .note = std::move(note)};
}

Cell outcome(pb::Reading::Outcome outcome) {
  std::string name = pb::Reading::Outcome_Name(outcome);
  std::ranges::replace(name, '_', ' ');
  const bool settled = outcome == pb::Reading::ordinary || outcome == pb::Reading::rejected ||
                       outcome == pb::Reading::skipped;
  return badge(name, outcome == pb::Reading::accepted ? "cited" : settled ? "plain" : "unknown");
}

Table indicators(const pb::Report& report) {
  Table table{"indicators",
              "Indicators",
              "Defanged. Those that a finding cites come first.",
              {"Type", "Value", "Used in"}};
  std::vector<std::pair<const pb::Indicator*, const pb::Finding*>> listed;
  for (const pb::Indicator& indicator : report.indicators()) {
    listed.emplace_back(&indicator, finding_that_uses(report, indicator));
  }
  std::ranges::stable_sort(listed, {}, [](const auto& entry) {
    return std::pair(entry.second == nullptr, entry.first->library());
  });
  if (!listed.empty() && listed[0].second == nullptr) table.remark = "Defanged.";
  for (const auto& [indicator, finding] : listed) {
    Cell use = words("", join({indicator->library() ? "library code" : "",
                               around("inside ", indicator->origin())}));
    if (!indicator->uses().empty()) {
      use.text = member_name(indicator->uses(0).method());
      use.link = CodePaths{report.sample().sha256(), indicator->origin()}.to(indicator->uses(0));
    }
    table.rows.push_back({word(indicator->type()),
                          {.kind = Kind::kCode,
                           .text = defang(indicator->value()),
                           .note = finding == nullptr ? "" : finding->title(),
                           .link = search_path("indicator", indicator->value())},
                          use});
  }
  return table;
}

Table unread(const pb::Report& report) {
  Table table{"unread", "Not read", "", {"Kind", "Where and why"}};
  for (const bool main_logic : {true, false}) {
    for (const pb::Gap& gap : report.coverage().gaps()) {
      if (gap.main_logic() != main_logic) continue;
      table.rows.push_back({badge(gap.kind(), main_logic ? "unknown" : "plain"),
                            words(describe(gap), main_logic ? "May hold the main logic" : "")});
    }
  }
  if (const std::string leads = unread_leads(report, true); !leads.empty()) {
    table.rows.push_back({badge("leads", "plain"), words(leads)});
  }
  return table;
}

Table rejected(const pb::Report& report) {
  Table table{"rejected", "Rejected claims", "They count for nothing.", {"Claim", "Why"}};
  for (const pb::Finding& claim : report.rejected()) {
    std::vector<std::string> reviews;
    for (const pb::Review& review : claim.reviews()) {
      reviews.push_back(describe(review) + around(": ", review.reason()));
    }
    table.rows.push_back({words(claim.title(), claim.proposed_by()), words(join(reviews, "; "))});
  }
  return table;
}

Table signers(const pb::Report& report) {
  Table table{"signers", "Signers", "", {"Signature", "Subject", "SHA-256 of the certificate"}};
  for (const pb::Signer& signer : report.signers()) {
    table.rows.push_back(
        {signer.verified() ? badge("verified", "accept") : badge("claimed", "revise"),
         words(signer.subject(),
               join({join(signer.schemes()), test_key(signer), signer.problem()}, ". ")),
         {.kind = Kind::kCode,
          .text = signer.sha256(),
          .link = search_path("signer", signer.sha256())}});
  }
  return table;
}

Table anomalies(const pb::Report& report) {
  Table table{"anomalies", "Anomalies", "", {"Kind", "What"}};
  for (const pb::Anomaly& anomaly : report.anomalies()) {
    table.rows.push_back(
        {anomaly.tampering() ? badge("tampering", "suspicious") : badge("quirk", "plain"),
         words(describe(anomaly))});
  }
  return table;
}

Table children(const pb::Report& report) {
  Table table{"children", "Apps and code inside", "", {"Format", "Entry", "SHA-256 of it"}};
  for (const pb::Child& child : report.children()) {
    table.rows.push_back(
        {word(pb::Sample::Format_Name(child.sample().format())),
         {.text = child.origin(),
          .note = join({child.package(), file_size(child.sample().size())}),
          .link = CodePaths{report.sample().sha256(), child.origin()}.to(pb::Query::classes)},
         {.kind = Kind::kCode, .text = child.sample().sha256()}});
  }
  return table;
}

Table sightings(const pb::Report& report) {
  Table table{"sightings", "Sightings", "", {"Time", "Name", "Batch"}};
  for (const pb::Sighting& seen : report.sightings() | std::views::reverse) {
    if (table.rows.size() == kMaxSightings) break;
    table.rows.push_back({word(minute(seen.time())),
                          words(seen.name(), around("in ", seen.feed())),
                          {.text = seen.batch(), .link = batch_path(seen.batch())}});
  }
  table.omitted = report.sightings().size() - table.rows.size();
  return table;
}

}  // namespace

Table case_table(const pb::Report& report) {
  Table table{"case", "Case record", "", {"Kind", "Entry"}};
  const auto add = [&](const Cell& kind, const auto& entry) {
    table.rows.push_back(
        {kind, prose(entry.text(), join({entry.author(), minute(entry.time()), entry.id()}))});
  };
  for (const pb::CaseRecord::Task& task : report.case_record().tasks()) {
    add(task.done() ? badge("done") : badge("to do", "revise"), task);
  }
  for (const pb::CaseRecord::Note& note : report.case_record().notes()) {
    add(badge("note", "plain"), note);
  }
  return table;
}

Table questions_table(const pb::Report& report) {
  Table table{"questions",
              "Questions asked",
              "An answer is a model's own words. Only the finding that goes with it was verified.",
              {"Question", "Answer"}};
  for (const pb::Exchange& exchange : report.exchanges()) {
    table.rows.push_back(
        {words(exchange.question(), join({minute(exchange.asked()), exchange.model()})),
         words(exchange.answer(), around("Finding: ", exchange.finding().title()))});
  }
  return table;
}

Table techniques_table(const pb::Report& report) {
  Table table{"attack", "Techniques", "", {"Id", "Technique"}};
  for (const auto& [technique, findings] : attributed_techniques(report)) {
    table.remark = attack_version(*technique);
    table.rows.push_back(
        {word(technique->id()), words(technique->name(), join(technique->tactics()))});
  }
  return table;
}

Table binaries_table(const pb::Report& report) {
  Table table{"binaries", "Native code", "", {"File", "What it is"}};
  for (const pb::Binary& binary : report.binaries()) {
    table.rows.push_back({{.text = binary.file().empty() ? file_name(report) : binary.file(),
                           .link = CodePaths{report.sample().sha256()}.to(pb::Query::binaries)},
                          words(describe(binary) + "; " + contents(binary),
                                join({around("Packed: ", join(binary.packing())),
                                      around("Needs ", join(binary.libraries()))},
                                     ". "))});
  }
  return table;
}

Table leads_table(const pb::Report& report) {
  Table table{
      "leads",
      "Leads",
      "What became of each, by rank. A remark is a model's own, and nobody has reviewed it.",
      {"Outcome", "Lead", "Starts in"}};
  for (const pb::Reading& reading : report.coverage().readings()) {
    table.rows.push_back({outcome(reading.outcome()), words(reading.title(), reading.note()),
                          words(member_name(reading.method()))});
  }
  return table;
}

std::vector<Table> detail_tables(const pb::Report& report) {
  std::vector<Table> tables = framework_tables(report.frameworks(), report.sample().sha256());
  tables.insert(tables.end(),
                {gauntlet_table(report), indicators(report), unread(report), rejected(report),
                 questions_table(report), leads_table(report), signers(report),
                 binaries_table(report), anomalies(report), children(report), sightings(report)});
  return tables;
}

}  // namespace tripod::render
