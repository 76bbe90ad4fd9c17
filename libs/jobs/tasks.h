// A job as its workers and its users see it.
#pragma once

#include <string>

#include "proto/job.pb.h"

namespace tripod::jobs {

// The stored results that a task is made from. Only what needs() names has to be filled.
struct Inputs {
  std::string sample_path;
  std::string bundle;  // Serialised. A task holds it so too, and only its receiver parses it.
  pb::Ranking ranking;
};

struct Needs {
  bool bundle = false;
  bool ranking = false;
};

Needs needs(pb::Ticket::Kind kind);

bool asks_model(pb::Ticket::Kind kind);

pb::Task make_task(const pb::Job& job, const pb::Ticket& ticket, Inputs inputs);

pb::JobStatus status_of(const pb::Job& job);

}  // namespace tripod::jobs
