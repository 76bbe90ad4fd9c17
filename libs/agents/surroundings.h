// What a lead's code hands its work to, and where in the app it stands.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/query.pb.h"
#include "verdict/verifier.h"

namespace tripod::agents {

// The methods that `calls`, all made by one method, lead to in its own Java package: each callee,
// and for a constructor of a listener or a task, what the platform will call on that object.
Result<std::vector<pb::MethodCode>> next_methods(std::span<const pb::CodePoint> calls,
                                                 const std::string& origin,
                                                 const verdict::Ask& ask);

// Whether code with this capability can be judged only beside the launchers. No other prompt names
// them, since a repackager often adds one, and the prompt would then miss the recorded calls.
inline bool may_hide_icon(std::string_view capability) { return capability == "component.toggle"; }

// A section that names the activities with an icon. Empty if there are none.
Result<std::string> launchers_in(const std::string& origin, const verdict::Ask& ask);

}  // namespace tripod::agents
