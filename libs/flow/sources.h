// Where an app's reachable code obtains data worth following.
#pragma once

#include "flow/flows.h"
#include "flow/models.h"

namespace tripod::flow {

struct Source {
  std::string capability;
  Place place;  // A call if `into` is set, and otherwise the value itself.
  std::optional<End> into;

  Point point() const {
    return {place.method, place.is_parameter() ? 0 : place.instruction().offset};
  }
};

// Those of the capabilities for which `wanted` holds. The app's own come first.
std::vector<Source> find_sources(const FlowInputs& inputs, const Models& models,
                                 const std::function<bool(std::string_view)>& wanted);

}  // namespace tripod::flow
