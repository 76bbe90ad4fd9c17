// The tools on stored reports and case records.
#include <google/protobuf/descriptor.h>

#include "base/split.h"
#include "client/records.h"
#include "llm/fence.h"
#include "proto/search.pb.h"
#include "render/json.h"
#include "render/words.h"
#include "rules/vocabulary.h"
#include "store/timestamp.h"
#include "tools/mcp/tool.h"
#include "tools/relatives.h"
#include "tools/save_finding.h"

namespace tripod::mcp {
namespace {

using client::Session;
using google::protobuf::FieldDescriptor;

constexpr const char* kAuthor = "mcp";
constexpr std::size_t kLinesInItem = 10;

Result<Page> list_reports(Session& session, const pb::ToolArguments& given) {
  pb::Search search;
  if (!given.text().empty()) search.add_words(given.text());
  search.set_after(given.cursor());
  search.set_limit(limit_of(given));
  const auto found = TRIPOD_TRY(session.ask<pb::SearchPage>(search));
  Page page{.next = found.next()};
  for (const pb::Listing& listing : found.listings())
    page.sample_text += render::json(listing) + '\n';
  return page;
}

std::vector<std::string> section_names() {
  std::vector<std::string> names;
  for (int i = 0; i < pb::Report::descriptor()->field_count(); ++i) {
    const FieldDescriptor& field = *pb::Report::descriptor()->field(i);
    if (field.message_type() != nullptr && field.name() != "basis") names.push_back(field.name());
  }
  return names;
}

Result<Page> page_of_lines(std::string_view text, const pb::ToolArguments& given) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::size_t start = TRIPOD_TRY(start_of(given));
  const std::size_t end = std::min(lines.size(), start + (limit_of(given) * kLinesInItem));
  Page page{.next = end < lines.size() ? std::to_string(end) : ""};
  for (std::size_t i = start; i < end; ++i) page.sample_text.append(lines[i]) += '\n';
  return page;
}

Result<Page> read_report(Session& session, const pb::ToolArguments& given) {
  const pb::Report report = TRIPOD_TRY(client::find_report(session, given.sample()));
  if (given.section().empty()) return page_of_lines(render::terminal(report, {}), given);
  const FieldDescriptor* field = pb::Report::descriptor()->FindFieldByName(given.section());
  if (!field->is_repeated()) {
    return Page{.sample_text = render::json_value(report, given.section()) + '\n'};
  }
  const std::uint64_t size = pb::Report::GetReflection()->FieldSize(report, field);
  const std::uint64_t start = TRIPOD_TRY(start_of(given));
  const std::uint64_t end = std::min(size, start + limit_of(given));
  Page page{.next = end < size ? std::to_string(end) : ""};
  for (std::uint64_t i = start; i < end; ++i) {
    page.sample_text +=
        render::json(pb::Report::GetReflection()->GetRepeatedMessage(report, field, i)) + '\n';
  }
  return page;
}

Result<Page> find_similar(Session& session, const pb::ToolArguments& given) {
  const pb::Report report = TRIPOD_TRY(client::find_report(session, given.sample()));
  Page page;
  for (const pb::Relative& found :
       TRIPOD_TRY(tools::find_relatives(session, report, {.limit = limit_of(given)}))) {
    page.sample_text += render::json(found) + '\n';
  }
  return page;
}

// A sample can talk to the model that calls this, so it can neither rule nor remove.
Result<Page> add_note(Session& session, const pb::ToolArguments& given) {
  pb::CaseRequest request;
  request.set_sha256(TRIPOD_TRY(client::find_jobs(session, given.sample())).front().sha256());
  request.set_time(store::timestamp());
  pb::CaseEvent& event = *request.add_events();
  pb::CaseEvent::Kind kind = pb::CaseEvent::note;
  pb::CaseEvent::Kind_Parse(given.kind(), &kind);
  event.set_kind(kind);
  event.set_text(given.text());
  event.set_author(kAuthor);
  return Page{.sample_text = render::json(TRIPOD_TRY(session.ask<pb::CaseRecord>(request))) + '\n'};
}

pb::Finding claim_of(const pb::ToolArguments& given) {
  pb::Finding claim;
  claim.set_title(given.title());
  claim.set_summary(given.text());
  pb::Finding::Severity severity{};
  pb::Finding::Severity_Parse(given.severity(), &severity);
  claim.set_severity(severity);
  claim.set_behaviour(given.behaviour());
  claim.set_category(given.category());
  for (const std::string& id : given.techniques()) claim.add_techniques()->set_id(id);
  for (const pb::ToolArguments::Citation& cited : given.evidence()) {
    pb::Evidence& evidence = *claim.add_evidence();
    evidence.set_method(llm::restore(cited.method()));
    evidence.set_offset(cited.offset());
    evidence.set_code(llm::restore(cited.code()));
    evidence.set_manifest(llm::restore(cited.manifest()));
    evidence.set_file(llm::restore(cited.file()));
  }
  return claim;
}

Result<Page> save_finding(Session& session, const pb::ToolArguments& given) {
  const pb::Report report = TRIPOD_TRY(client::find_report(session, given.sample()));
  const tools::Saved saved = TRIPOD_TRY(tools::save_finding(
      session, report.sample().sha256(), llm::restore(given.origin()), claim_of(given), kAuthor));
  if (!saved.problems.empty()) return fail("not saved. {}", render::join(saved.problems, " "));
  return Page{.sample_text = render::json(saved.finding) + '\n',
              .own_text = "It is verified and saved.\n"};
}

std::vector<Parameter> finding_parameters() {
  const auto words = [](const auto& all) {
    return std::vector<std::string>(all.begin(), all.end());
  };
  return {
      sample_parameter(),
      origin_parameter(),
      {"title", "What the app does, in a few words", true},
      {"text", "How it does that, and why it matters", true},
      {"severity", "info for what honest apps do too", true, {"info", "suspicious", "malicious"}},
      {"behaviour", "If one fits", false, words(rules::kBehaviours)},
      {"category", "If the finding points to one", false, words(rules::kCategories)},
      {"techniques", "ATT&CK ids; each needs its minimum evidence"},
      {"evidence",
       "Each has a method, a line's offset as a number, and code quoted from that line; or a "
       "permission, component or action of the manifest; or a file's name",
       true}};
}

}  // namespace

void add_record_tools(std::vector<Tool>& tools) {
  tools.push_back(
      {"list_reports", "Stored samples and their verdicts, the newest first",
       paged({{"text", "A hash, label, technique, package, indicator or tag to look for"}}),
       list_reports});
  tools.push_back({"read_report",
                   "A sample's verdict and findings, or one section of its report as JSON. The "
                   "section case_record holds the notes",
                   paged({sample_parameter(),
                          {"section", "By default, a summary of all", false, section_names()}}),
                   read_report});
  tools.push_back({"find_similar",
                   "Stored samples whose own code is like this one's",
                   {sample_parameter(), {"limit", "How many to list"}},
                   find_similar});
  tools.push_back({"add_note",
                   "Adds a note, an open task or a tag to a sample's case record",
                   {sample_parameter(),
                    {"text", "What to add", true},
                    {"kind", "By default, a note", false, {"note", "task", "tag"}}},
                   add_note,
                   true});
  tools.push_back(
      {"save_finding",
       "Adds a finding to a report, if the sample bears out every citation and technique",
       finding_parameters(), save_finding, true});
}

}  // namespace tripod::mcp
