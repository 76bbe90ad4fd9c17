// Answers Queries on one app.
#pragma once

#include "extract/loaded_app.h"

namespace tripod::extract {

// An error if the subject names nothing, with what to try instead.
Result<pb::Answer> answer_query(LoadedApp& app, const pb::Query& query);

// Copies anomalies and gaps into a Bundle or an Answer.
template <class Message>
void add_notes(const Notes& notes, Message& message) {
  for (const pb::Anomaly& anomaly : notes.anomalies()) *message.add_anomalies() = anomaly;
  for (pb::Gap& gap : notes.gaps()) *message.add_gaps() = std::move(gap);
}

}  // namespace tripod::extract
