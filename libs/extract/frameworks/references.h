// Which of a script's URLs only refer a programmer to a page.
#pragma once

#include "extract/indicators/mentions.h"
#include "proto/app_frameworks.pb.h"

namespace tripod::extract {

// It lies where `known` says that only a framework's makers can publish.
bool is_boilerplate(const Mention& mention,
                    const google::protobuf::RepeatedPtrField<std::string>& known);

// It is a project's page, or is cited in a message for programmers. `text` holds it. A message for
// users, as a lure is, does not count, nor does any other URL that a script could use as it stands.
bool is_reference(const Mention& mention, std::string_view text);

}  // namespace tripod::extract
