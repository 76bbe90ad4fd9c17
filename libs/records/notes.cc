#include "records/notes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lower_case.h"
#include "base/text.h"
#include "base/trim.h"
#include "rules/vocabulary.h"
#include "store/cases.h"
#include "store/index.h"
#include "store/timestamp.h"
#include "verdict/judge.h"

namespace tripod::records {
namespace {

using Event = pb::CaseEvent;

constexpr std::size_t kMaxTextBytes = 64 << 10;
constexpr std::size_t kMaxNameBytes = 100;
constexpr std::size_t kMaxLogBytes = 4 << 20;

bool is_tagging(const Event& event) {
  return event.kind() == Event::tag || event.kind() == Event::untag;
}

bool names_an_id(const Event& event) {
  return event.kind() == Event::close || event.kind() == Event::reopen ||
         event.kind() == Event::remove;
}

Event tidy(Event event, const std::string& time) {
  std::string text(trim(event.text()));
  for (std::size_t at = 0; (at = text.find("\r\n", at)) != std::string::npos;) text.erase(at, 1);
  event.set_text(is_tagging(event) || names_an_id(event) ? lower_case(text) : text);
  event.set_category(lower_case(trim(event.category())));
  event.set_time(time);
  return event;
}

// That what `event` refers to is in the record.
Result<> check_subject(const Event& event, const pb::CaseRecord& record) {
  const auto has = [&](const auto& entries) {
    return std::ranges::any_of(entries,
                               [&](const auto& entry) { return entry.id() == event.text(); });
  };
  if (event.kind() == Event::untag && std::ranges::count(record.tags(), event.text()) == 0) {
    return fail("it has no tag '{}'", event.text());
  }
  if (!names_an_id(event) || has(record.tasks())) return {};
  if (event.kind() == Event::remove && has(record.notes())) return {};
  return fail("it has no {} with the id '{}'; 'tripod note SHA256' shows their ids",
              event.kind() == Event::remove ? "note or task" : "task", event.text());
}

}  // namespace

Result<> check_event(const Event& event) {
  if (event.kind() == Event::no_kind || !Event::Kind_IsValid(event.kind()) ||
      !pb::Verdict::Label_IsValid(event.label()) || !store::is_timestamp(event.time())) {
    return fail("a change to the case record makes no sense");
  }
  const std::string what = names_an_id(event)  ? "id"
                           : is_tagging(event) ? "tag"
                                               : Event::Kind_Name(event.kind());
  if (event.text().empty() && event.kind() != Event::verdict) return fail("the {} is empty", what);
  const std::size_t most = is_tagging(event) || names_an_id(event) ? kMaxNameBytes : kMaxTextBytes;
  if (event.text().size() > most)
    return fail("the {} is longer than the limit of {} bytes", what, most);
  if (event.author().size() > kMaxNameBytes) {
    return fail("the author's name is longer than the limit of {} bytes", kMaxNameBytes);
  }
  if (event.category().empty()) return {};
  if (!verdict::is_alert(event.label()))
    return fail("only a suspicious or malicious verdict has a category");
  if (rules::is_category(event.category())) return {};
  return fail("'{}' is not a category: {}", shorten(event.category(), 80),
              fmt::join(rules::kCategories, ", "));
}

Result<bool> add_events(store::Batch& batch, const std::string& sha256, const pb::CaseLog& events) {
  const pb::CaseLog before = TRIPOD_TRY(batch.get(store::kCases, sha256));
  const pb::CaseLog after = store::merge_logs(before, events);
  if (after.SerializeAsString() == before.SerializeAsString()) return false;
  if (after.ByteSizeLong() > std::max(kMaxLogBytes, before.ByteSizeLong())) {
    return fail("its case record would pass the limit of {} MiB; remove some notes",
                kMaxLogBytes >> 20);
  }
  batch.put(store::kCases, sha256, after);
  return true;
}

Result<pb::CaseRecord> edit_case(store::Store& store, const pb::CaseRequest& request) {
  const std::string& sha256 = request.sha256();
  if (TRIPOD_TRY(store.get(store::kHistories, sha256)).number() == 0)
    return fail("there is no such sample");
  const pb::CaseLog log = TRIPOD_TRY(store.get(store::kCases, sha256));
  const pb::CaseRecord record = store::replay(log);
  const bool repeated = std::ranges::count(log.events(), request.time(), &Event::time) != 0;
  pb::CaseLog added;
  for (const Event& typed : request.events()) {
    const Event& event = *added.add_events() = tidy(typed, request.time());
    TRIPOD_TRY(check_event(event));
    if (!repeated) TRIPOD_TRY(check_subject(event, record));
  }
  store::Batch batch(store);
  const pb::Listing listing = TRIPOD_TRY(store.get(store::kListings, sha256));
  if (TRIPOD_TRY(add_events(batch, sha256, added)) && listing.revision() != 0) {
    pb::Report report =
        TRIPOD_TRY(store.get(store::kReports, store::numbered(sha256, listing.revision())));
    TRIPOD_TRY(store::make_current(batch, listing, std::move(report),
                                   store::ReportChange::Cause::kAnalyst));
  }
  TRIPOD_TRY(batch.commit(store::Sync::kPower));
  return store::replay(TRIPOD_TRY(store.get(store::kCases, sha256)));
}

Result<bool> has_case(const store::Store& store, const std::string& sha256) {
  return store::replay(TRIPOD_TRY(store.get(store::kCases, sha256))).ByteSizeLong() != 0;
}

}  // namespace tripod::records
