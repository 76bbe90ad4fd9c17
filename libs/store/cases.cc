#include "store/cases.h"

#include <map>
#include <set>

#include "base/hash.h"
#include "verdict/judge.h"

namespace tripod::store {
namespace {

using Event = pb::CaseEvent;

constexpr std::size_t kIdDigits = 8;

template <class Entry>
void describe(const Event& event, Entry& entry) {
  entry.set_id(event_id(event));
  entry.set_time(event.time());
  entry.set_author(event.author());
  entry.set_text(event.text());
}

void rule(const Event& event, pb::CaseRecord& record) {
  if (event.label() == pb::Verdict::no_label) return record.clear_verdict();
  pb::CaseRecord::Ruling& ruling = *record.mutable_verdict();
  ruling.set_label(event.label());
  ruling.set_category(event.category());
  ruling.set_reason(event.text());
  ruling.set_author(event.author());
  ruling.set_time(event.time());
}

}  // namespace

std::string event_id(const Event& event) {
  return sha256(as_bytes(event.SerializeAsString())).substr(0, kIdDigits);
}

pb::CaseLog merge_logs(const pb::CaseLog& one, const pb::CaseLog& other) {
  std::map<std::pair<std::string, std::string>, const Event*> ordered;
  std::set<std::string> removed;
  for (const pb::CaseLog* log : {&one, &other}) {
    for (const Event& event : log->events()) {
      ordered.try_emplace({event.time(), event.SerializeAsString()}, &event);
      if (event.kind() == Event::remove) removed.insert(event.text());
    }
  }
  pb::CaseLog merged;
  for (const auto& [order, event] : ordered) {
    const bool removable = event->kind() == Event::note || event->kind() == Event::task;
    if (!removable || !removed.contains(event_id(*event))) *merged.add_events() = *event;
  }
  return merged;
}

pb::CaseRecord replay(const pb::CaseLog& log) {
  pb::CaseRecord record;
  std::set<std::string> tags;
  std::set<std::string> closed;
  for (const Event& event : log.events()) {
    switch (event.kind()) {
      case Event::note:
        describe(event, *record.add_notes());
        break;
      case Event::task:
        describe(event, *record.add_tasks());
        break;
      case Event::tag:
        tags.insert(event.text());
        break;
      case Event::untag:
        tags.erase(event.text());
        break;
      case Event::close:
        closed.insert(event.text());
        break;
      case Event::reopen:
        closed.erase(event.text());
        break;
      case Event::verdict:
        rule(event, record);
        break;
      default:
        break;
    }
  }
  record.mutable_tags()->Assign(tags.begin(), tags.end());
  for (pb::CaseRecord::Task& task : *record.mutable_tasks())
    task.set_done(closed.contains(task.id()));
  return record;
}

void attach_case(const pb::CaseLog& log, pb::Report& report) {
  pb::CaseRecord record = replay(log);
  if (record.ByteSizeLong() == 0) return;
  *report.mutable_case_record() = std::move(record);
  verdict::overrule(report);
}

}  // namespace tripod::store
