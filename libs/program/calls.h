// What a call runs when the receiver's class plays no part.
#pragma once

#include "program/hierarchy.h"

namespace tripod::program {

// As Hierarchy::resolve, but for invoke-super: whichever class that names, Android runs the method
// that the caller's superclass has.
inline MethodId resolve_call(const Hierarchy& hierarchy, MethodId caller, dex::Op op,
                             MethodId called) {
  if (op != dex::Op::kInvokeSuper) return hierarchy.resolve(called);
  const Program& program = hierarchy.program();
  const Class* named = program.find_class(program.method(called).owner);
  const Class* own = program.find_class(program.method(caller).owner);
  const bool names_interface = named != nullptr && (named->access & dex::kInterface) != 0;
  const MethodId runs = names_interface || own == nullptr || !own->superclass
                            ? MethodId()
                            : hierarchy.dispatch(own->superclass, called);
  return runs ? runs : hierarchy.resolve(called);
}

}  // namespace tripod::program
