// The types that a class extends, implements or names in its code.
#pragma once

#include "program/program.h"

namespace tripod::program {

// A type may be visited many times.
template <class Visit>
void each_named_type(const Program& program, const Class& defined, Visit visit) {
  if (defined.superclass) visit(defined.superclass);
  for (const TypeId implemented : defined.interfaces) visit(implemented);
  for (const dex::DefinedMethod& method : defined.methods) {
    for (const Use use : method.uses.of(defined.dex->contents.uses)) {
      if (use.table() == dex::Table::kMethod) visit(program.method({use.target}).owner);
      if (use.table() == dex::Table::kField) visit(program.field({use.target}).owner);
      if (use.table() == dex::Table::kType) visit(TypeId{use.target});
    }
  }
}

}  // namespace tripod::program
