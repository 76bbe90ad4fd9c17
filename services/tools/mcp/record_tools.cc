// The tools on stored reports and case records.
#include <google/protobuf/descriptor.h>

#include "client/records.h"
#include "llm/fence.h"
#include "proto/search.pb.h"
#include "render/json.h"
#include "store/timestamp.h"
#include "tools/mcp/tool.h"
#include "tools/similar.h"

namespace tripod::mcp {
namespace {

using client::Session;
using google::protobuf::FieldDescriptor;

constexpr const char* kAuthor = "mcp";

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

Result<Page> read_report(Session& session, const pb::ToolArguments& given) {
  const pb::Report report = TRIPOD_TRY(client::find_report(session, given.sample()));
  if (given.section().empty()) return Page{.sample_text = render::terminal(report, {})};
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
}

}  // namespace tripod::mcp
