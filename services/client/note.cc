// `tripod note`: a sample's case record.
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include "base/lower_case.h"
#include "base/split.h"
#include "base/text.h"
#include "base/trim.h"
#include "client/commands.h"
#include "client/inputs.h"
#include "client/records.h"
#include "proto/search.pb.h"
#include "render/words.h"
#include "store/timestamp.h"

namespace tripod::client {
namespace {

using Event = pb::CaseEvent;

// More than tripodd takes, so that it is the one to name the limit.
constexpr std::size_t kMaxInputBytes = 1 << 20;

struct NoteRequest {
  std::string hash;
  std::vector<std::string> words;
  std::vector<Event> events;
  std::optional<pb::Verdict::Label> verdict;
  std::string reason;
  std::string category;
  std::string author;
};

Event make_event(Event::Kind kind, std::string_view text) {
  Event event;
  event.set_kind(kind);
  event.set_text(to_utf8(text));
  return event;
}

std::string user_name() {
  // Under sudo, the person and not the service's account.
  for (const char* variable : {"SUDO_USER", "USER"}) {
    if (const char* name = std::getenv(variable); name != nullptr && *name != 0) return name;
  }
  const passwd* entry = getpwuid(getuid());
  return entry != nullptr ? entry->pw_name : fmt::format("uid {}", getuid());
}

Result<std::vector<Event>> events_of(const NoteRequest& request) {
  std::vector<Event> events = request.events;
  if (request.words == std::vector<std::string>{"-"}) {
    events.push_back(make_event(Event::note, TRIPOD_TRY(read_stream("-", kMaxInputBytes))));
  } else if (!request.words.empty()) {
    events.push_back(make_event(Event::note, render::join(request.words, " ")));
  }
  if (request.verdict) {
    Event& ruling = events.emplace_back(make_event(Event::verdict, request.reason));
    ruling.set_label(*request.verdict);
    ruling.set_category(to_utf8(request.category));
  } else if (!request.reason.empty() || !request.category.empty()) {
    return fail("--reason and --category go with --verdict");
  }
  for (Event& event : events)
    event.set_author(to_utf8(request.author.empty() ? user_name() : request.author));
  return events;
}

std::string describe(const pb::CaseRecord& record) {
  std::string text;
  const auto add = [&](std::string_view kind, const std::string& head, const auto& by,
                       std::string_view body) {
    text += fmt::format("{:<8} {}  {}, {}\n", kind, printable(head), printable(by.author()),
                        render::minute(by.time()));
    for (const std::string_view line : split(body, '\n'))
      text += fmt::format("{:9}{}\n", "", printable(line));
  };
  if (const pb::CaseRecord::Ruling& ruling = record.verdict(); record.has_verdict()) {
    add("Verdict",
        pb::Verdict::Label_Name(ruling.label()) + render::around(" (", ruling.category(), ")"),
        ruling, ruling.reason());
  }
  text += render::around("Tags     ", printable(render::join(record.tags())), "\n");
  for (const auto& task : record.tasks())
    add(task.done() ? "Done" : "To do", task.id(), task, task.text());
  for (const auto& note : record.notes()) add("Note", note.id(), note, note.text());
  return text;
}

Result<> note(Session& session, const NoteRequest& request) {
  pb::CaseRequest change;
  for (Event& event : TRIPOD_TRY(events_of(request))) *change.add_events() = std::move(event);
  const pb::JobStatus job = TRIPOD_TRY(find_jobs(session, request.hash)).front();
  change.set_sha256(job.sha256());
  change.set_time(store::timestamp());
  const Result<pb::CaseRecord> record = session.ask<pb::CaseRecord>(change);
  if (!record) return fail("{}: {}", job.name(), record.error().message);
  session.output().record(*record, describe(*record));
  if (record->ByteSizeLong() == 0) Output::note("the case record of " + job.name() + " is empty");
  return {};
}

}  // namespace

Action note_command(Options& options) {
  auto& request = options.keep<NoteRequest>();
  options.text("SHA256", request.hash, "", "A sample, by its hash or its first few digits")
      .required()
      .single();
  options.list("TEXT", request.words, "", "A note to add; - reads it from standard input");
  const auto change = [&](const char* name, Event::Kind kind, const char* type, const char* help) {
    options
        .add(name, type, help,
             [&request, kind](const std::string& word) {
               const bool parted = kind != Event::task && !word.empty();
               for (const std::string_view part :
                    parted ? split(word, ',') : std::vector<std::string_view>{word}) {
                 request.events.push_back(make_event(kind, part));
               }
               return Result<>();
             })
        .is_list = true;
  };
  change("--tag", Event::tag, "TAG", "Add a tag");
  change("--untag", Event::untag, "TAG", "Take one off");
  change("--task", Event::task, "TEXT", "Open a task");
  change("--done", Event::close, "ID", "Close one");
  change("--reopen", Event::reopen, "ID", "Open it again");
  change("--remove", Event::remove, "ID", "Delete a note or a task");
  options
      .add("--verdict", "LABEL", "Your own label, which overrules Tripod's; 'none' withdraws it",
           [&request](const std::string& typed) -> Result<> {
             const std::string word = lower_case(trim(typed));
             pb::Verdict::Label_Parse(word, &request.verdict.emplace(pb::Verdict::no_label));
             if (request.verdict != pb::Verdict::no_label || word == "none") return {};
             return fail("'{}' is not benign, unknown, suspicious, malicious or none", typed);
           })
      .single();
  options.text("--reason", request.reason, "TEXT", "Why you give that verdict");
  options.text("--category", request.category, "NAME", "Such as banker or spyware");
  options.text("--author", request.author, "NAME", "By default, your user name");
  return [&](Session& session) { return note(session, request); };
}

}  // namespace tripod::client
