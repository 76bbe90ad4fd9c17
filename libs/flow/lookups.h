// Which member a reflective Method or Field object stands for.
#pragma once

#include "flow/constants.h"

namespace tripod::flow {

// Either part is empty if it is not known.
struct Lookup {
  std::string owner;  // A descriptor.
  std::string name;
};

// For the receiver of `call`: what was asked for by name, or picked from a list of members by
// comparing names.
std::vector<Lookup> find_lookups(Constants& constants, const Place& call);

// The app's fields that a call to Field.get or Field.set may touch.
std::vector<FieldId> reflected_fields(Constants& constants, const Place& call);

}  // namespace tripod::flow
