// A finding's evidence as paths to draw: from what starts the code, through its calls, to the cited
// lines.
#pragma once

#include <string>
#include <vector>

#include "proto/report.pb.h"

namespace tripod::render {

struct Step {
  enum class Role { kTrigger, kCalls, kSource, kVia, kSink, kCited, kManifest, kFile };
  Role role;
  std::string text;
  // One place, but each call for kCalls, and none for what is not code.
  std::vector<pb::CodePoint> points;

  std::string_view name() const;  // "Trigger".
  std::string_view tone() const;  // "trigger".
};

struct Trail {
  pb::Evidence::Grade grade;
  std::string origin;
  std::vector<Step> steps;

  // "Data flows from source to sink, inside assets/a.apk".
  std::string heading() const;
};

// Neighbouring citations that the same route reaches share one trail. Each flow has its own.
std::vector<Trail> trails_of(const pb::Finding& finding);

}  // namespace tripod::render
