// A finding as a drawn path, whose cited code opens in place.
#pragma once

#include <map>
#include <optional>

#include "render/document.h"
#include "render/trail.h"
#include "render/widgets.h"

namespace tripod::render {

// Draws the findings of one report, and fetches each method that they cite once.
class FindingWriter {
 public:
  FindingWriter(std::string sha256, const FetchMethod& fetch, const Links& links)
      : sha256_(std::move(sha256)), fetch_(fetch), links_(links) {}

  Html write(const pb::Finding& finding, const std::string& id, const Facts& facts, bool open);

  // Why there are no lines around the cited ones, if the sample could not be read.
  const std::string& problem() const { return problem_; }

 private:
  Html trail(const Trail& trail);
  Html step(const Step& step, const std::string& origin);
  Html excerpt(const pb::CodePoint& point, const std::string& origin, int reach);
  const pb::MethodCode* method(const std::string& origin, const std::string& name);

  std::string sha256_;
  const FetchMethod& fetch_;
  const Links& links_;
  std::map<std::pair<std::string, std::string>, std::optional<pb::MethodCode>> methods_;
  std::string problem_;
};

}  // namespace tripod::render
