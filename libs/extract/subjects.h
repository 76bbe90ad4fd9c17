// Finds what a Query names, as people and models write names.
#pragma once

#include "program/program.h"

namespace tripod::extract {

// Lpkg/Class;  pkg.Class  pkg/Class  or the end of one of them, such as Class. An exact name hides
// the classes that merely end alike.
std::vector<program::TypeId> find_types(const program::Program& program, std::string_view subject);

// CLASS->name, CLASS.name or name alone, with a prototype or without. What the app only refers to
// is found too.
std::vector<program::MethodId> find_methods(const program::Program& program,
                                            std::string_view subject);

// Likewise, with :TYPE or without.
std::vector<program::FieldId> find_fields(const program::Program& program,
                                          std::string_view subject);

}  // namespace tripod::extract
