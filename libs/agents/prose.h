// A model's prose can name what its citations could not. This keeps such names out of a report.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "knowledge/techniques.h"

namespace tripod::agents {

// Split after each full stop, question mark or exclamation mark that a space or line break follows.
std::vector<std::string_view> sentences(std::string_view text);

// `text` without the sentences that hold a quotation, a long number, or a name of code or of a
// host, that is not in `shown`, which is what the model was given of the sample. Repeated sentences
// go too.
std::string keep_shown(std::string_view text, std::string_view shown);

// `text` without the sentences that say nothing, or only repeat the instructions or the examples in
// `prompt`, as a weak model's do.
std::string without_echoes(std::string_view text, std::string_view prompt);

// `text` without the sentences that give the id, or as a proper noun the name, of any technique but
// those `attributed`.
std::string keep_attributed(std::string_view text,
                            const google::protobuf::RepeatedPtrField<pb::Technique>& attributed,
                            const knowledge::Techniques& techniques);

}  // namespace tripod::agents
